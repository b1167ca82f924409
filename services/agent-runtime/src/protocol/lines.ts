import type { Writable } from "node:stream";
import { limits } from "../contracts/limits.ts";
import type { RequestId } from "./json-rpc.ts";

const NEWLINE = 10;
const EDGE_BYTES = 256;

const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?(?=\s*[,}])`;
const STRING = String.raw`"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"`;
const ID = String.raw`"id"\s*:\s*(${NUMBER}|${STRING})`;
const SCALAR_FIELD = String.raw`"(?:jsonrpc|method)"\s*:\s*"[^"]*"`;
const idAtStart = new RegExp(String.raw`^\s*\{\s*(?:${SCALAR_FIELD}\s*,\s*)*${ID}`);
const idAtEnd = new RegExp(String.raw`${ID}(?:\s*,\s*${SCALAR_FIELD})*\s*\}\s*$`);

/** The id of a message that will not be parsed, where it stands before or after the payload. */
export function idAtEdges(text: string): RequestId | undefined {
  const id = (idAtStart.exec(text.slice(0, EDGE_BYTES)) ?? idAtEnd.exec(text.slice(-EDGE_BYTES)))?.[1];
  return id === undefined ? undefined : (JSON.parse(id) as RequestId);
}

/** Whether a message that will not be parsed is a request or notification, not an answer. */
export const namesMethod = (text: string): boolean =>
  /^\s*\{(\s*"(jsonrpc|id)"\s*:[^,]*,)*\s*"(method|params)"/.test(text.slice(0, EDGE_BYTES));

export interface LineHandlers {
  line(text: string): void;
  /** A line past the limit, of which only the two ends were kept. */
  oversized(edges: string): void;
}

/** Splits bytes into lines, in time that grows with their length and memory that stops at the limit. */
export function splitLines(handlers: LineHandlers, maxBytes: number = limits.messageBytes): (chunk: Buffer) => void {
  let parts: Buffer[] = [];
  let size = 0;

  function keep(part: Buffer): void {
    parts.push(part);
    size += part.length;
    if (size <= maxBytes) return;
    const head = Buffer.concat(parts, EDGE_BYTES);
    parts = [head, Buffer.from(Buffer.concat(parts.slice(-2)).subarray(-EDGE_BYTES))];
  }

  function finish(): void {
    const text = Buffer.concat(parts).toString();
    const fits = size <= maxBytes;
    parts = [];
    size = 0;
    if (fits) handlers.line(text);
    else handlers.oversized(text);
  }

  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      if (size === 0 && end - start <= maxBytes) handlers.line(chunk.toString("utf8", start, end));
      else {
        keep(chunk.subarray(start, end));
        finish();
      }
      start = end + 1;
    }
    if (start < chunk.length) keep(chunk.subarray(start));
  };
}

/** Joins the lines of one turn of the event loop into one write. */
export class LineWriter {
  #waiting = "";

  constructor(private readonly stream: Writable) {}

  /** How much the other end has yet to take. */
  get backlog(): number {
    return this.stream.writableLength + this.#waiting.length;
  }

  /** Bytes go out as they are, after what is waiting. */
  writePieces(pieces: readonly (string | Buffer)[]): void {
    for (const piece of pieces) {
      if (typeof piece === "string") this.#add(piece);
      else {
        this.flush();
        if (this.stream.writable) this.stream.write(piece);
      }
    }
  }

  write(line: string): void {
    this.#add(`${line}\n`);
  }

  #add(text: string): void {
    if (!this.#waiting) setImmediate(this.flush);
    this.#waiting += text;
  }

  readonly flush = (): void => {
    if (this.#waiting && this.stream.writable) this.stream.write(this.#waiting);
    this.#waiting = "";
  };
}
