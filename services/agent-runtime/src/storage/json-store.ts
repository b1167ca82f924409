import * as Schema from "effect/Schema";
import { writeAtomically } from "./files.ts";
import { decodeFile, readJson } from "./json-file.ts";

/** One owner-only JSON file, served from memory. Updates run in turn, and count only once they are on disk. */
export class JsonStore<T> {
  #turn: Promise<unknown> = Promise.resolve();
  #value: T;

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
      const next = change(this.#value);
      if (next === this.#value) return next;
      await writeAtomically(this.path, `${JSON.stringify(Schema.encodeSync(this.schema)(next), null, 2)}\n`);
      this.#value = next;
      return next;
    });
    this.#turn = updated.catch(() => undefined);
    return updated;
  }

  async settled(): Promise<void> {
    await this.#turn;
  }
}
