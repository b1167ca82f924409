import type { Readable } from "node:stream";

const TURN_MS = 2;

/** Node reads a busy pipe many times in a row, so one server's flood would hold up every other call. */
export function readInTurns<Chunk>(stream: Readable, read: (chunk: Chunk) => void): void {
  stream.on("data", (chunk: Chunk) => {
    const began = performance.now();
    read(chunk);
    if (performance.now() - began < TURN_MS) return;
    stream.pause();
    setImmediate(() => stream.resume());
  });
}
