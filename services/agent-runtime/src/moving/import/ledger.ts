import { join } from "node:path";
import * as Schema from "effect/Schema";
import type { ConnectorSettings } from "../../connector-contract.ts";
import { Strings } from "../../contracts/common.ts";
import { JsonStore } from "../../storage/json-store.ts";
import type { Paths } from "../../storage/paths.ts";
import type { FoundEntry } from "../formats/find-entries.ts";
import { digest } from "./fingerprint.ts";

const Imported = Schema.Struct({ id: Schema.String, shape: Schema.String, marks: Strings });
export type Imported = typeof Imported.Type;

/** Which entries became which connector, as hashes: a connector whose values or filter were edited is still known. */
const Ledger = Schema.Struct({ version: Schema.Literal(1), imported: Schema.Array(Imported) });

export const openLedger = (paths: Paths): Promise<JsonStore<typeof Ledger.Type>> =>
  JsonStore.open(join(paths.data, "imports.json"), Ledger, { version: 1, imported: [] });

export const shapeOf = ({ command, args, url }: ConnectorSettings): string => digest([command, args ?? [], url]);

export const writtenMark = ({ value, project }: FoundEntry): string => digest([value, project]);

export function stillStanding(imported: readonly Imported[], connectors: readonly ConnectorSettings[]): Imported[] {
  const shapes = new Map(connectors.map((connector) => [connector.id, shapeOf(connector)]));
  return imported.filter(({ id, shape }) => shapes.get(id) === shape);
}

export const idsByMark = (imported: readonly Imported[]): Map<string, string> =>
  new Map(imported.flatMap(({ id, marks }) => marks.map((mark) => [mark, id] as const)));
