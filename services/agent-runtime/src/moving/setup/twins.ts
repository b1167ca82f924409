import type { Connector } from "../../connector-contract.ts";
import { serverFingerprint } from "../import/fingerprint.ts";
import type { SetupRecord } from "./records.ts";

/** The other connectors on /mcp for the same servers and keys. They differ only in their tool filters. */
export function twinsOf(own: readonly Connector[], all: readonly Connector[]): string[] {
  const ids = new Set(own.map(({ id }) => id));
  const servers = new Set(own.map(serverFingerprint));
  const isTwin = (other: Connector): boolean => !ids.has(other.id) && servers.has(serverFingerprint(other));
  return all.filter((other) => !other.project && isTwin(other)).map(({ id }) => id);
}

/** By id of a new connector, the agents that are set up and have a twin of it. */
export function agentsWithTwins(
  records: readonly SetupRecord[],
  stored: readonly Connector[],
  added: readonly Connector[],
): Map<string, string[]> {
  const agents = new Map<string, string[]>();
  for (const { agent, except, merged } of added.length > 0 ? records : []) {
    const ids = new Set([...except, ...merged]);
    const own = stored.filter(({ id }) => ids.has(id));
    for (const id of twinsOf(own, added)) if (!ids.has(id)) agents.set(id, [...(agents.get(id) ?? []), agent]);
  }
  return agents;
}

export const setUpAgain = (agents: readonly string[]): string =>
  `Run \`hushport setup\` again for ${agents.join(", ")}, or the server's tools appear twice there.`;
