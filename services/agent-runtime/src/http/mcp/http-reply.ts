import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { Reply } from "../../gateway/call.ts";
import { type Message, rpcCodes } from "../../protocol/json-rpc.ts";
import { verdictOn } from "./back-pressure.ts";
import { encode, type Pieces } from "./encode.ts";

const modernStatuses: ReadonlyMap<number | undefined, number> = new Map([
  [rpcCodes.methodNotFound, 404],
  [rpcCodes.headerMismatch, 400],
  [rpcCodes.missingCapability, 400],
  [rpcCodes.unsupportedVersion, 400],
]);

export function sendJson(response: ServerResponse, status: number, pieces: Pieces, extra?: OutgoingHttpHeaders): void {
  let length = 0;
  for (const piece of pieces) length += Buffer.byteLength(piece);
  response.sendDate = false;
  response.writeHead(status, { "content-type": "application/json", "content-length": length, ...extra });
  for (let at = 0; at < pieces.length - 1; at++) response.write(pieces[at]);
  response.end(pieces.at(-1));
}

/** The answer to one HTTP request: plain JSON, which becomes an event stream once more has to be said. */
export class HttpReply implements Reply {
  #isStream = false;
  #isQuiet = false;

  constructor(
    private readonly response: ServerResponse,
    /** Given for a modern request. */
    readonly headers?: Readonly<Record<string, unknown>>,
    private readonly extra?: OutgoingHttpHeaders,
  ) {}

  send(message: Message): void {
    const verdict = verdictOn(message, this.response.writableLength);
    if (verdict === "disconnect") this.response.destroy();
    else if (verdict === "send" && this.#acceptsStream)
      this.write("event: message\ndata: ", ...encode(message), "\n\n");
  }

  finish(message?: Message): void {
    if (this.response.writableEnded) return;
    if (message && !this.#isStream) {
      const status = (this.headers && modernStatuses.get(message.error?.code)) ?? 200;
      sendJson(this.response, status, encode(message), this.extra);
      return;
    }
    if (message) this.send(message);
    else this.write(":\n\n");
    this.response.end();
  }

  write(...pieces: Pieces): void {
    if (this.response.writableEnded) return;
    if (!this.#isStream) {
      const headers = { "content-type": "text/event-stream", "cache-control": "no-store", "x-accel-buffering": "no" };
      this.response.writeHead(200, { ...headers, ...this.extra });
    }
    this.#isStream = true;
    for (const piece of pieces) this.response.write(piece);
  }

  /** Called now and then. HTTP clients give up on an answer that stays silent for some minutes. */
  keepAlive(): void {
    if (this.#isQuiet && this.#acceptsStream && this.response.writableLength === 0) this.write(":\n\n");
    this.#isQuiet = true;
  }

  get #acceptsStream(): boolean {
    return this.#isStream || /text\/event-stream|\*\/\*/.test(this.response.req.headers.accept ?? "*/*");
  }
}
