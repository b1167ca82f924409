import type { Dispatcher } from "undici";
import { limits } from "../../contracts/limits.ts";
import { tooLarge } from "../../protocol/json-rpc.ts";
import { parseJson } from "../../protocol/parse.ts";
import { type Deliver, takeMessages } from "./event-stream.ts";

const EVENT_ENDS = ["\n\n", "\n\r", "\r\r"];
const utf8 = new TextDecoder();

type Body = Dispatcher.ResponseData["body"];

/** A stream's limit holds for each event, and any other body's for the whole. */
function sizeCheck(isStream: boolean, onTooLarge: () => void): (chunk: Buffer) => void {
  let size = 0;
  let tail: Buffer = Buffer.alloc(0);
  return (chunk) => {
    size += chunk.length;
    if (size > limits.messageBytes) {
      onTooLarge();
      throw tooLarge();
    }
    if (!isStream) return;
    const bytes = Buffer.concat([tail, chunk]);
    const lastEnd = Math.max(...EVENT_ENDS.map((end) => bytes.lastIndexOf(end)));
    if (lastEnd !== -1) size = bytes.length - lastEnd;
    tail = bytes.subarray(-1);
  };
}

async function* checked(body: Body, check: (chunk: Buffer) => void): AsyncGenerator<Buffer> {
  for await (const chunk of body) {
    check(chunk);
    yield chunk;
  }
}

async function readWhole(body: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  for await (const chunk of body) chunks.push(chunk);
  return utf8.decode(Buffer.concat(chunks));
}

export interface BodyEvents {
  readonly deliver: Deliver;
  tooLarge(requestBody: string | undefined): void;
}

/** As much of a Response as the SDK's transports read. A Web stream, which costs more than the call, is made only on demand. */
export class ServerResponse {
  readonly url: string;
  readonly status: number;
  readonly statusText = "";
  readonly ok: boolean;
  readonly headers = {
    get: (name: string): string | null => {
      const value = this.answer.headers[name.toLowerCase()];
      return Array.isArray(value) ? value.join(", ") : (value ?? null);
    },
    has: (name: string): boolean => this.headers.get(name) !== null,
  };
  readonly isEventStream: boolean;
  readonly #chunks: AsyncIterable<Buffer>;
  #rest: AsyncGenerator<Buffer> | undefined;
  #readAhead: Buffer | undefined;
  #stream: ReadableStream<Uint8Array> | null | undefined;

  constructor(
    url: URL,
    private readonly requestBody: string | undefined,
    private readonly answer: Dispatcher.ResponseData,
    private readonly events: BodyEvents,
  ) {
    this.url = url.href;
    this.status = answer.statusCode;
    this.ok = this.status >= 200 && this.status < 300;
    this.isEventStream = /text\/event-stream/i.test(this.headers.get("content-type") ?? "");
    const check = sizeCheck(this.isEventStream, () => {
      events.tooLarge(requestBody);
      answer.body.destroy();
    });
    this.#chunks = checked(answer.body, check);
    answer.body.on("error", () => undefined);
  }

  text(): Promise<string> {
    return readWhole(this.#chunks);
  }

  json(): Promise<unknown> {
    return this.text().then(parseJson);
  }

  /** Reads events until the SDK is needed. A stream that ends or breaks first leaves it no body. */
  async readAhead(): Promise<void> {
    this.#readAhead = await this.#next().catch(() => undefined);
    if (!this.#readAhead) this.#stream = null;
  }

  get body(): ReadableStream<Uint8Array> | null {
    if (this.#stream !== undefined) return this.#stream;
    this.#stream = new ReadableStream(
      {
        start: (controller) => this.#readAhead && controller.enqueue(this.#readAhead),
        pull: (controller) => this.#next().then((rest) => (rest ? controller.enqueue(rest) : controller.close())),
        cancel: () => void this.answer.body.destroy(),
      },
      { highWaterMark: 0 },
    );
    return this.#stream;
  }

  async #next(): Promise<Buffer | undefined> {
    const isGet = this.requestBody === undefined;
    this.#rest ??= takeMessages(this.#chunks, this.events.deliver, isGet);
    return (await this.#rest.next()).value;
  }
}
