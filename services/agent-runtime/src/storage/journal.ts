import { appendFile, rename, stat } from "node:fs/promises";
import { dirname } from "node:path";
import * as Schema from "effect/Schema";
import { makePrivateFolder, readText } from "./files.ts";

const FLUSH_MS = 200;
const BATCH = 128;
const MAX_WAITING_BATCHES = 1_000;

/** JSON lines written in batches, in two files of about `maxBytes` each. A failed write loses only its batch. */
export class Journal<T> {
  #fresh: T[] = [];
  #waiting: Buffer[] = [];
  #timer: NodeJS.Timeout | undefined;
  #writing: Promise<void> = Promise.resolve();

  constructor(
    private readonly path: string,
    private readonly schema: Schema.Codec<T>,
    private readonly maxBytes: number,
    private readonly onBatch: (entries: readonly T[]) => void,
  ) {}

  append(entry: T): void {
    if (this.#fresh.push(entry) >= BATCH) this.#seal();
    this.#timer ??= setTimeout(() => this.flush(), FLUSH_MS).unref();
  }

  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#writing = this.#writing.then(() => this.#write()).catch(() => undefined);
    return this.#writing;
  }

  /** The last `limit` entries that match, oldest first. */
  async latest(limit: number, matches: (entry: T) => boolean = () => true): Promise<T[]> {
    await this.flush();
    const isEntry = Schema.is(this.schema);
    const found: T[] = [];
    for (const path of [this.path, `${this.path}.1`]) {
      const lines = found.length < limit ? ((await readText(path)) ?? "").split("\n") : [];
      for (let line = lines.pop(); line !== undefined && found.length < limit; line = lines.pop()) {
        const entry = parseLine(line);
        if (isEntry(entry) && matches(entry)) found.push(entry);
      }
    }
    return found.reverse();
  }

  /** As bytes, entries that wait for the disk are no work for the garbage collector. */
  #seal(): void {
    const entries = this.#fresh;
    this.#fresh = [];
    if (entries.length === 0 || this.#waiting.length >= MAX_WAITING_BATCHES) return;
    this.onBatch(entries);
    this.#waiting.push(Buffer.from(entries.map((entry) => `${JSON.stringify(entry)}\n`).join("")));
  }

  async #write(): Promise<void> {
    this.#seal();
    const batch = this.#waiting;
    this.#waiting = [];
    this.#timer = undefined;
    if (batch.length === 0) return;
    await makePrivateFolder(dirname(this.path));
    await appendFile(this.path, Buffer.concat(batch), { mode: 0o600 });
    if ((await stat(this.path)).size > this.maxBytes) await rename(this.path, `${this.path}.1`);
  }
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
