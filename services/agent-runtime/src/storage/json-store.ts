import * as Schema from "effect/Schema";
import { HushportError } from "../contracts/errors.ts";
import { writeAtomically } from "./files.ts";
import { decodeFile, readJson } from "./json-file.ts";

/** One owner-only JSON file, served from memory. Updates run in turn, and count only once they are on disk. */
export class JsonStore<T> {
  #turn: Promise<unknown> = Promise.resolve();
  #value: T;
  #isClosed = false;

  constructor(
    private readonly path: string,
    private readonly schema: Schema.Codec<T, unknown>,
    value: T,
  ) {
    this.#value = value;
  }

  static async open<T>(path: string, schema: Schema.Codec<T, unknown>, empty: T): Promise<JsonStore<T>> {
    const json = await readJson(path);
    return new JsonStore(path, schema, json === undefined ? empty : decodeFile(path, schema, json));
  }

  get value(): T {
    return this.#value;
  }

  /** Return the current value from `change` to write nothing. */
  update(change: (current: T) => T): Promise<T> {
    const updated = this.#turn.then(async () => {
      if (this.#isClosed)
        throw new HushportError("runtime-unavailable", "Hushport is stopping, so nothing was saved. Try again.");
      const next = change(this.#value);
      if (next === this.#value) return next;
      await writeAtomically(this.path, `${JSON.stringify(Schema.encodeSync(this.schema)(next), null, 2)}\n`);
      this.#value = next;
      return next;
    });
    this.#turn = updated.catch(() => undefined);
    return updated;
  }

  /** The next runtime owns the file from here on, and a late write would undo its own. */
  async close(): Promise<void> {
    this.#turn = this.#turn.then(() => (this.#isClosed = true));
    await this.#turn;
  }
}
