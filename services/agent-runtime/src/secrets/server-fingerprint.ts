import { hash } from "node:crypto";
import type { Connector } from "../connector-contract.ts";
import { oncePer } from "../contracts/once-per.ts";
import { fillLaunch, fillRequest, placeholder, WORKING_FOLDER } from "./placeholders.ts";

export const sorted = (names: readonly string[] = []): string[] => [...new Set(names)].sort();

function connection(connector: Connector): unknown[] {
  if (connector.transport === "http") {
    const { url, headers } = fillRequest(connector);
    return [url.href, sorted(Object.entries(headers).map(([name, value]) => `${name.toLowerCase()}:${value}`))];
  }
  const { command, args, cwd, env } = fillLaunch(connector, placeholder(WORKING_FOLDER));
  const written = connector.args?.join() ?? "";
  const variables = Object.entries(env).filter(([key]) => !written.includes(placeholder(key)));
  return [command, args, cwd, sorted(variables.map(([key, value]) => `${key}=${value}`)), sorted(connector.passEnv)];
}

/** Equal for the same server with the same keys, whatever its name, placeholders and tool filter. */
export const serverFingerprint = oncePer((connector: Connector): string =>
  hash("sha256", JSON.stringify(connection(connector))),
);
