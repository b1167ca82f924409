import type { Scrubber } from "../../secrets/scrubber.ts";

const LINE_LENGTH = 4_000;
const LAST_LINES = 8;
const LAST_LINE_LENGTH = 300;

/** Turns one of a server's text streams into scrubbed log lines, and keeps the last few for an error message. */
export class OutputLog {
  #partial = "";
  #last: string[] = [];

  constructor(
    private readonly scrubbing: ReturnType<Scrubber["stream"]>,
    private readonly write: (line: string) => void,
  ) {}

  push(text: string): void {
    this.#take(this.scrubbing.push(text));
  }

  /** Gives the last lines. */
  end(): string[] {
    this.#take(`${this.scrubbing.end()}\n`);
    return this.#last.map((line) => line.slice(0, LAST_LINE_LENGTH));
  }

  #take(text: string): void {
    const pieces = (this.#partial + text).split(/\r?\n/);
    this.#partial = (pieces.pop() ?? "").slice(0, LINE_LENGTH);
    const lines = pieces.filter((line) => line.trim());
    for (const line of lines) this.write(line);
    this.#last = [...this.#last, ...lines.slice(-LAST_LINES)].slice(-LAST_LINES);
  }
}
