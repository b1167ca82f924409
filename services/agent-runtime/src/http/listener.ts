import { once } from "node:events";
import { createServer, IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { HushportError, systemCode } from "../contracts/errors.ts";
import type { FrontDoor } from "./front-door.ts";

// Node takes every request with an Upgrade header away from the HTTP parser, and some clients, such as Java's,
// offer h2c on ordinary requests. Only the bridge is upgraded; any other offer is ignored.
class Incoming extends IncomingMessage {
  declare offersUpgrade: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade && this.url === "/runtime/bridge";
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered;
  }
}

function cannotListen(port: number, error: unknown): HushportError {
  const cause =
    systemCode(error) === "EADDRINUSE"
      ? `Port ${port} is in use by another program`
      : `Cannot listen on port ${port} (${systemCode(error)})`;
  return new HushportError("port-in-use", `${cause}. Choose another with HUSHPORT_PORT or \`serve --port\`.`);
}

/** The loopback port. It outlives a restart, during which requests wait for the next door. */
export class Listener {
  // An idle socket is the client's to close, which spares a timer on every call.
  readonly #server = createServer({ IncomingMessage: Incoming, keepAliveTimeout: 0 });
  readonly #sockets = new Set<Duplex>();
  #door: FrontDoor | undefined;
  #waiting: (() => void)[] = [];

  constructor() {
    this.#server.on("connection", (socket) => {
      this.#sockets.add(socket.once("close", () => this.#sockets.delete(socket)));
    });
    this.#server.on("request", (request, response) => {
      if (this.#door) this.#door.request(request, response);
      else this.#atDoor((door) => door.request(request, response));
    });
    this.#server.on("upgrade", (request, socket, head) => {
      socket.on("error", () => socket.destroy());
      this.#atDoor((door) => door.upgrade(request, socket, head));
    });
  }

  async listen(port: number): Promise<string> {
    await once(this.#server.listen(port, "127.0.0.1"), "listening").catch((error) => {
      throw cannotListen(port, error);
    });
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  open(door: FrontDoor): void {
    this.#door = door;
    for (const resume of this.#waiting.splice(0)) resume();
  }

  shut(keep?: Duplex): void {
    this.#door?.close();
    this.#door = undefined;
    for (const socket of this.#sockets) if (socket !== keep) socket.end(() => socket.destroy());
  }

  stopListening(): void {
    this.#server.close();
  }

  #atDoor(enter: (door: FrontDoor) => void): void {
    if (this.#door) enter(this.#door);
    else this.#waiting.push(() => this.#atDoor(enter));
  }
}
