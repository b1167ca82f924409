import { chmod } from "node:fs/promises";
import { join } from "node:path";
import * as Schema from "effect/Schema";
import type { ConnectorInput } from "../connector-contract.ts";
import { JsonObject } from "../contracts/common.ts";
import { asHushportError } from "../contracts/errors.ts";
import { limits } from "../contracts/limits.ts";
import { damagedFile, decodeFile, readJson } from "../storage/json-file.ts";
import { JsonStore } from "../storage/json-store.ts";
import type { Paths } from "../storage/paths.ts";
import { type Declaration, declare } from "./declaration.ts";
import { entriesOf } from "./migration.ts";

export interface ConnectorFile {
  readonly version: 1;
  readonly connectors: readonly Declaration[];
}

const Versioned = Schema.Struct({ version: Schema.optionalKey(Schema.Literal(1)) });
const Checked = Schema.declare((_file): _file is ConnectorFile => true);

function declareAll(path: string, entries: readonly ConnectorInput[]): Declaration[] {
  if (entries.length > limits.connectors) {
    throw damagedFile(path, "connectors", `it is past the limit of ${limits.connectors} connectors`);
  }
  const ids = new Set<string>();
  return entries.map((entry, index) => {
    if (ids.has(entry.id)) throw damagedFile(path, `connectors.${index}.id`, "an earlier connector has the same id");
    ids.add(entry.id);
    try {
      return { ...declare(entry), revision: Math.max(entry.revision ?? 1, 1) };
    } catch (error) {
      const { field, message } = asHushportError(error);
      throw damagedFile(path, ["connectors", index, ...(field ? [field] : [])].join("."), message.replace(/\.$/, ""));
    }
  });
}

const pathOf = (paths: Paths): string => join(paths.data, "connectors.json");

/** Holds the file to the rules of a save. */
export async function readConnectorFile(paths: Paths): Promise<{ version?: 1; connectors: Declaration[] } | undefined> {
  const path = pathOf(paths);
  const json = await readJson(path);
  if (json === undefined) return undefined;
  const { version } = decodeFile(path, Versioned, json);
  return { version, connectors: declareAll(path, entriesOf(path, decodeFile(path, JsonObject, json))) };
}

/** Migrates a file that has no version. */
export async function openConnectorStore(paths: Paths): Promise<JsonStore<ConnectorFile>> {
  const path = pathOf(paths);
  const stored = await readConnectorFile(paths);
  const store = new JsonStore(path, Checked, { version: 1, connectors: stored?.connectors ?? [] });
  if (!stored) return store;
  // On a full or read-only disk the old file stays, and the next save reports why.
  await (stored.version ? chmod(path, 0o600) : store.update((file) => ({ ...file }))).catch(() => undefined);
  return store;
}
