import { rm } from "node:fs/promises";
import { join } from "node:path";
import * as Schema from "effect/Schema";
import { Id, Strings } from "../contracts/common.ts";
import { holdsCredential } from "../secrets/credential-parts.ts";
import { namesCredential } from "../secrets/key-names.ts";
import { moveCredentials } from "../secrets/move-credentials.ts";
import { writeAtomically } from "../storage/files.ts";
import { decodeFile, readJson } from "../storage/json-file.ts";
import type { Paths } from "../storage/paths.ts";

const optional = Schema.optionalKey;

const FlagServer = Schema.Struct({
  name: Id,
  url: Schema.String,
  withheld: optional(Schema.Boolean.annotate({ description: "The URL held a credential, so this is its origin." })),
});
export type FlagServer = typeof FlagServer.Type;

const LastStart = Schema.Struct({
  version: Schema.Literal(1),
  configFolder: optional(Schema.String),
  apiKeyFile: optional(Schema.String),
  servers: Schema.Array(FlagServer),
  won: Strings.annotate({ description: "Variables that supplied a token." }),
  unset: Strings.annotate({ description: "Variables that a person's own start did without." }),
});
export type LastStart = typeof LastStart.Type;

export const NEVER_STARTED: LastStart = { version: 1, servers: [], won: [], unset: [] };

const pathOf = (paths: Paths): string => join(paths.data, "last-start.json");
const format = (start: LastStart): string => `${JSON.stringify(Schema.encodeSync(LastStart)(start), null, 2)}\n`;

export async function readLastStart(paths: Paths): Promise<LastStart> {
  const json = await readJson(pathOf(paths));
  return json === undefined ? NEVER_STARTED : decodeFile(pathOf(paths), LastStart, json);
}

function withoutCredential(server: FlagServer): FlagServer {
  const { env } = moveCredentials({ url: server.url });
  const isCredential = ([key, value]: [string, string]): boolean => namesCredential(key) || holdsCredential(value);
  if (!Object.entries(env).some(isCredential)) return server;
  return { name: server.name, url: new URL(server.url).origin, withheld: true };
}

export async function writeLastStart(paths: Paths, start: LastStart): Promise<void> {
  const text = format({ ...start, servers: start.servers.map(withoutCredential) });
  if (text === (await readLastStart(paths).then(format, () => undefined))) return;
  await (text === format(NEVER_STARTED) ? rm(pathOf(paths)) : writeAtomically(pathOf(paths), text));
}
