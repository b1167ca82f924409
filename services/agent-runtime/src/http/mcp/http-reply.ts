import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { Reply } from "../../gateway/call.ts";
import { type Message, rpcCodes, serializeResponse } from "../../protocol/json-rpc.ts";
import { verdictOn } from "./back-pressure.ts";

const modernStatuses: ReadonlyMap<number | undefined, number> = new Map([
  [rpcCodes.methodNotFound, 404],
  [rpcCodes.headerMismatch, 400],
  [rpcCodes.missingCapability, 400],
  [rpcCodes.unsupportedVersion, 400],
]);

export function sendJson(response: ServerResponse, status: number, text: string, extra?: OutgoingHttpHeaders): void {
  response.writeHead(status, {
    "content-type": "application/json",
    "content-length": Buffer.byteLength(text),
    ...extra,
  });
  response.end(text);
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
      this.write(`event: message\ndata: ${serializeResponse(message)}\n\n`);
  }

  finish(message?: Message): void {
    if (this.response.writableEnded) return;
    if (message && !this.#isStream) {
      const status = (this.headers && modernStatuses.get(message.error?.code)) ?? 200;
      sendJson(this.response, status, serializeResponse(message), this.extra);
      return;
    }
    if (message) this.send(message);
    else this.write(":\n\n");
    this.response.end();
  }

  write(events: string): void {
    if (this.response.writableEnded) return;
    if (!this.#isStream) {
      const headers = { "content-type": "text/event-stream", "cache-control": "no-store", "x-accel-buffering": "no" };
      this.response.writeHead(200, { ...headers, ...this.extra });
    }
    this.#isStream = true;
    this.response.write(events);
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
