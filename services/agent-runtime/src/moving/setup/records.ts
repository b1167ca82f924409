import { join } from "node:path";
import * as Schema from "effect/Schema";
import { Strings } from "../../contracts/common.ts";
import { JsonStore } from "../../storage/json-store.ts";
import type { Paths } from "../../storage/paths.ts";

const optional = Schema.optionalKey;

const EditedEntry = Schema.Struct({
  path: Strings,
  /** The backup that holds the entry as it was; absent when it was not there. */
  backup: optional(Schema.String),
  removed: Schema.Boolean,
});
export type EditedEntry = typeof EditedEntry.Type;

const SetupRecord = Schema.Struct({
  agent: Schema.String,
  file: Schema.String,
  /** The first backup; absent when setup made the file. */
  original: optional(Schema.String),
  hadServersKey: Schema.Boolean,
  /** The hash of what was last written; absent once the file holds changes that `original` lacks. */
  written: optional(Schema.String),
  /** Connectors that setup left out of the `hushport` entry, and those whose entries it merged into it. */
  except: Strings,
  merged: Strings,
  entries: Schema.Array(EditedEntry),
});
export type SetupRecord = typeof SetupRecord.Type;

const RecordsFile = Schema.Struct({ version: Schema.Literal(1), setups: Schema.Array(SetupRecord) });
export type Records = JsonStore<typeof RecordsFile.Type>;

export const openRecords = ({ data }: Paths): Promise<Records> =>
  JsonStore.open(join(data, "setups.json"), RecordsFile, { version: 1, setups: [] });

export async function putRecord(records: Records, file: string, record: SetupRecord | undefined): Promise<void> {
  await records.update((stored) => {
    const others = stored.setups.filter((other) => other.file !== file);
    return { ...stored, setups: record ? [...others, record] : others };
  });
}

export const backupPath = ({ data }: Paths, name: string): string => join(data, "backups", name);

export const pathKey = ({ path }: { readonly path: readonly string[] }): string => JSON.stringify(path);
