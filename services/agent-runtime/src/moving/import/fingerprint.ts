import { createHash } from "node:crypto";
import type { Connector } from "../../connector-contract.ts";
import { fillLaunch, fillRequest, placeholder } from "../../secrets/placeholders.ts";
import { WORKSPACE } from "../formats/variables.ts";

export const sha256 = (content: string | Uint8Array): string => createHash("sha256").update(content).digest("hex");

export const digest = (value: unknown): string =>
  sha256(JSON.stringify(value, (_key, item) => (typeof item === "bigint" ? String(item) : item)));

const sorted = (names: readonly string[] = []): string[] => [...new Set(names)].sort();

function connection(connector: Connector): unknown[] {
  if (connector.transport === "http") {
    const { url, headers } = fillRequest(connector);
    return [url.href, sorted(Object.entries(headers).map(([name, value]) => `${name.toLowerCase()}:${value}`))];
  }
  const { command, args, cwd, env } = fillLaunch(connector, WORKSPACE);
  const written = connector.args?.join() ?? "";
  const variables = Object.entries(env).filter(([key]) => !written.includes(placeholder(key)));
  return [command, args, cwd, sorted(variables.map(([key, value]) => `${key}=${value}`)), sorted(connector.passEnv)];
}

/** Equal for the same server with the same keys and tool filter, whatever its name and placeholders. */
export function fingerprint(connector: Connector): string {
  const { allowTools, denyTools, project, managed } = connector;
  const filter = [allowTools && sorted(allowTools), sorted(denyTools)];
  return digest([connection(connector), filter, project !== undefined, Boolean(managed?.tokens.length)]);
}

export const serverFingerprint = (connector: Connector): string => digest(connection(connector));
