import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { SignInOutcome } from "../contracts/sign-in.ts";
import { sendPage } from "./callback-page.ts";

export interface CallbackPort {
  readonly redirectUri: string;
  release(): void;
}

/** Hands a callback's query to the sign-in whose `state` it carries, if there is one. */
export type Deliver = (answer: URLSearchParams) => { id: string; outcome: Promise<SignInOutcome> } | undefined;

interface Listener {
  readonly server: Server;
  readonly listening: Promise<unknown>;
  users: number;
}

/** Loopback listeners, open only while a sign-in waits. Sign-ins that need the same port share it. */
export class Callbacks {
  readonly #listeners = new Map<number, Listener>();

  constructor(private readonly deliver: Deliver) {}

  /** Port 0 takes any free one. */
  async open(port: number): Promise<CallbackPort> {
    const listener = this.#listeners.get(port) ?? this.#listen(port);
    listener.users++;
    const release = (): void => {
      if (--listener.users > 0) return;
      this.#listeners.delete(port);
      listener.server.close();
    };
    await listener.listening.catch((error: unknown) => {
      release();
      throw error;
    });
    return { redirectUri: `http://127.0.0.1:${(listener.server.address() as AddressInfo).port}/callback`, release };
  }

  #listen(port: number): Listener {
    const server = createServer((request, response) => void this.#answer(request, response));
    server.on("connection", (socket) => socket.unref());
    const listener = { server, listening: once(server.listen(port, "127.0.0.1"), "listening"), users: 0 };
    if (port !== 0) this.#listeners.set(port, listener);
    return listener;
  }

  async #answer({ method, url = "" }: IncomingMessage, response: ServerResponse): Promise<void> {
    const query = method === "GET" ? /^\/callback(\?.*)?$/.exec(url) : null;
    if (!query) return sendPage(response, 404, "Not found", "This address only receives sign-ins.");
    const delivered = this.deliver(new URLSearchParams(query[1]));
    if (!delivered) {
      return sendPage(response, 400, "Unknown sign-in", "This answer belongs to no open sign-in. Use the newest link.");
    }
    const outcome = await delivered.outcome;
    if (outcome.ok) sendPage(response, 200, `Signed in to ${delivered.id}`, "You can close this tab.");
    else sendPage(response, 400, `Could not sign in to ${delivered.id}`, outcome.error.message);
  }
}
