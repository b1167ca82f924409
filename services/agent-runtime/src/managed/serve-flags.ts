import { resolve } from "node:path";
import * as Schema from "effect/Schema";
import { Id } from "../contracts/common.ts";
import { HushportError } from "../contracts/errors.ts";
import type { ServeFlags } from "../contracts/managed.ts";
import type { Paths } from "../storage/paths.ts";
import { type FlagServer, type LastStart, NEVER_STARTED } from "./last-start.ts";
import { flagVariable } from "./references.ts";
import { urlProblem } from "./url-problem.ts";

function parseServer(flag: string, index: number): FlagServer {
  const [, name = "", url = ""] = /^([^=]*)=(.*)$/s.exec(flag) ?? [];
  const problem = Schema.is(Id)(name)
    ? urlProblem(url)
    : "Write NAME=URL, with a name of up to 64 lower-case letters, digits, - and _";
  if (problem) throw new HushportError("usage", `--mcp-server number ${index + 1}: ${problem}.`);
  return { name, url };
}

export function startFromFlags({ apiKeyFile, mcpServers }: ServeFlags, paths: Paths): LastStart {
  const servers = mcpServers.map(parseServer);
  const variables = servers.map(({ name }) => flagVariable(name));
  const shared = variables.find((variable, index) => variables.indexOf(variable) !== index);
  if (shared) throw new HushportError("usage", `Two --mcp-server flags would both read ${shared}. Rename one.`);
  if (apiKeyFile === "") throw new HushportError("usage", "--api-key-file needs a path.");
  return {
    ...NEVER_STARTED,
    servers,
    ...(paths.config !== paths.data && { configFolder: paths.config }),
    ...(apiKeyFile && { apiKeyFile: resolve(apiKeyFile) }),
  };
}
