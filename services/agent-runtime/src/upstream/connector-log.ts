import { join } from "node:path";
import { LogLine } from "../contracts/catalogue.ts";
import type { Events } from "../contracts/events.ts";
import { Journal } from "../storage/journal.ts";
import type { Paths } from "../storage/paths.ts";

const FILE_BYTES = 512 * 1024;
const LINE_LENGTH = 4_000;
const LINES_SHOWN = 500;
const LINES_A_SECOND = 500;

/** The runtime's own lines go under this id, which no connector can have. */
export const RUNTIME_LOG = "_runtime";

interface Book {
  readonly journal: Journal<LogLine>;
  second: number;
  written: number;
}

/** Takes only text that is scrubbed already. */
export class ConnectorLog {
  readonly #books = new Map<string, Book>();

  constructor(
    private readonly paths: Paths,
    private readonly events: Events,
  ) {}

  write(id: string, text: string): void {
    const book = this.#book(id);
    const second = Math.floor(Date.now() / 1000);
    if (second !== book.second) Object.assign(book, { second, written: 0 });
    if (++book.written > LINES_A_SECOND + 1) return;
    const kept = book.written > LINES_A_SECOND ? "(Too many lines: the rest of this second is left out.)" : text;
    // Through a buffer, as a sliced string would keep its whole parent alive.
    const line = Buffer.from(kept.slice(0, LINE_LENGTH)).toString();
    book.journal.append({ time: new Date().toISOString(), id, text: line });
  }

  async latest(ids: readonly string[]): Promise<LogLine[]> {
    const lines: LogLine[] = [];
    for (const id of ids) lines.push(...(await this.#book(id).journal.latest(LINES_SHOWN)));
    return lines.sort((a, b) => Date.parse(a.time) - Date.parse(b.time)).slice(-LINES_SHOWN);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#books.values()].map(({ journal }) => journal.flush()));
  }

  #book(id: string): Book {
    let book = this.#books.get(id);
    if (!book) {
      const path = join(this.paths.data, "logs", `${id}.jsonl`);
      const journal = new Journal(path, LogLine, FILE_BYTES, (lines) => this.events.emit("log", lines));
      book = { journal, second: 0, written: 0 };
      this.#books.set(id, book);
    }
    return book;
  }
}
