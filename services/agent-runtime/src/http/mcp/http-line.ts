import type { Line } from "../../gateway/session.ts";
import type { Message } from "../../protocol/json-rpc.ts";
import type { HttpReply } from "./http-reply.ts";

const MAX_WAITING = 50;
const MAX_WAITING_LENGTH = 16 * 1024;

/** An older session's GET stream. A few small messages wait while it is not open. */
export class HttpLine implements Line {
  #stream: HttpReply | undefined;
  #waiting: Message[] = [];

  get isOpen(): boolean {
    return this.#stream !== undefined;
  }

  attach(stream: HttpReply): void {
    this.close();
    this.#stream = stream;
    for (const message of this.#waiting.splice(0)) stream.send(message);
  }

  detach(stream: HttpReply): void {
    if (this.#stream === stream) this.#stream = undefined;
  }

  send(message: Message): void {
    if (this.#stream) {
      this.#stream.send(message);
      return;
    }
    if (message.id === undefined && JSON.stringify(message).length > MAX_WAITING_LENGTH) return;
    if (this.#waiting.push(message) > MAX_WAITING) this.#waiting.shift();
  }

  close(): void {
    this.#stream?.finish();
    this.#stream = undefined;
  }
}
