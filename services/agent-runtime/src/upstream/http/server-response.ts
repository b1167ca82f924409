import { setImmediate } from "node:timers/promises";
import type { Dispatcher } from "undici";
import { limits } from "../../contracts/limits.ts";
import { tooLarge } from "../../protocol/json-rpc.ts";
import { parseJson } from "../../protocol/parse.ts";

const EVENT_ENDS = ["\n\n", "\n\r", "\r\r"];
const BUSY_CHUNK_BYTES = 16 * 1024;
const utf8 = new TextDecoder();

type Body = Dispatcher.ResponseData["body"];

export const isEventStream = (type: string | null): boolean => /text\/event-stream/i.test(type ?? "");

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

async function readWhole(body: Body, check: (chunk: Buffer) => void): Promise<string> {
  const chunks: Buffer[] = [];
  for await (const chunk of body) {
    check(chunk);
    chunks.push(chunk);
  }
  return utf8.decode(Buffer.concat(chunks));
}

function asWebStream(body: Body, check: (chunk: Buffer) => void): ReadableStream<Uint8Array> {
  const chunks = body[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller): Promise<void> {
      const { done, value } = await chunks.next();
      if (done) return controller.close();
      check(value);
      controller.enqueue(value);
      // A flood of events would otherwise be read in one turn of the event loop, while other calls wait.
      if (value.length > BUSY_CHUNK_BYTES) await setImmediate();
    },
    cancel: () => void body.destroy(),
  });
}

/** As much of a Response as the SDK's transports read. A Web stream, which costs more than the call, is made only on demand. */
export function serverResponse(url: URL, answer: Dispatcher.ResponseData, onTooLarge: () => void): Response {
  const { statusCode: status, headers, body } = answer;
  const get = (name: string): string | null => {
    const value = headers[name.toLowerCase()];
    return Array.isArray(value) ? value.join(", ") : (value ?? null);
  };
  const check = sizeCheck(isEventStream(get("content-type")), () => {
    onTooLarge();
    body.destroy();
  });
  let stream: ReadableStream<Uint8Array> | undefined;
  body.on("error", () => undefined);
  const response: Partial<Response> = {
    url: url.href,
    status,
    statusText: "",
    ok: status >= 200 && status < 300,
    headers: { get, has: (name) => get(name) !== null } as Headers,
    text: () => readWhole(body, check),
    json: () => readWhole(body, check).then(parseJson),
    get body() {
      stream ??= asWebStream(body, check);
      return stream;
    },
  };
  return response as Response;
}
