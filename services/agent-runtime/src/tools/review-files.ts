import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import * as Schema from "effect/Schema";
import { removeAbandonedWrites, writeAtomically } from "../storage/files.ts";
import { decodeFile, readJson } from "../storage/json-file.ts";
import { Known, Pending } from "./comparison.ts";

const KNOWN = ".known.json";
const PENDING = ".pending.json";

/** Two files for each connector: only the small one, of changes that await review, is read at the start. */
export class ReviewFiles {
  constructor(private readonly folder: string) {}

  async readAllPending(): Promise<[id: string, pending: readonly Pending[]][]> {
    await removeAbandonedWrites(this.folder);
    const names = (await readdir(this.folder).catch(() => [])).filter((name) => name.endsWith(PENDING));
    return Promise.all(
      names.map(async (name) => [name.slice(0, -PENDING.length), (await this.#read(name, Pending)) ?? []]),
    );
  }

  readKnown(id: string): Promise<readonly Known[] | undefined> {
    return this.#read(id + KNOWN, Known);
  }

  writeKnown(id: string, tools: readonly Known[]): Promise<void> {
    return this.#write(id + KNOWN, tools);
  }

  writePending(id: string, tools: readonly Pending[]): Promise<void> {
    return tools.length > 0 ? this.#write(id + PENDING, tools) : rm(join(this.folder, id + PENDING), { force: true });
  }

  async remove(id: string): Promise<void> {
    await Promise.all([KNOWN, PENDING].map((ending) => rm(join(this.folder, id + ending), { force: true })));
  }

  async #read<T>(name: string, entry: Schema.Codec<T>): Promise<readonly T[] | undefined> {
    const path = join(this.folder, name);
    const json = await readJson(path);
    if (json === undefined) return undefined;
    return decodeFile(path, Schema.Struct({ version: Schema.Literal(1), tools: Schema.Array(entry) }), json).tools;
  }

  #write(name: string, tools: readonly Known[]): Promise<void> {
    return writeAtomically(join(this.folder, name), JSON.stringify({ version: 1, tools }));
  }
}
