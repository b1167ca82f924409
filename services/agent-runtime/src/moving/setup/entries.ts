import type { JsonObject } from "../../contracts/common.ts";
import { isObject } from "../../protocol/json-rpc.ts";
import type { KnownAgent, Launch } from "../agent-table.ts";
import { ownEntry } from "../formats/own-entry.ts";
import { connectionKeys } from "../formats/server-entry.ts";

export interface Bridge {
  readonly agent: KnownAgent;
  /** The name that Hushport knows the agent by. */
  readonly as: string;
  readonly launcher: Launch;
}

const membersOf = (entry: unknown): [string, unknown][] => (isObject(entry) ? Object.entries(entry) : []);

export const connectionOf = (entry: unknown): JsonObject =>
  Object.fromEntries(membersOf(entry).filter(([key]) => connectionKeys.includes(key)));

/** The entry with another connection, and with the agent's own settings where they stood. */
export function reconnected(entry: unknown, connection: JsonObject): JsonObject {
  const stays = ([key, value]: [string, unknown]): boolean =>
    !connectionKeys.includes(key) ||
    key in connection ||
    (/^(transportT|t)ype$/.test(key) && value === "stdio" && "command" in connection);
  return { ...Object.fromEntries(membersOf(entry).filter(stays)), ...connection };
}

/** `current` keeps its settings; and its variables too, when it goes through Hushport already. */
export function bridgeEntry(
  { agent, as, launcher }: Bridge,
  name: string,
  current: unknown,
  options: readonly string[],
): JsonObject {
  const own = ownEntry(name, current);
  const { HUSHPORT_HOME: _replaced, ...added } = own?.entry.env ?? {};
  const env = { ...added, ...launcher.env };
  const args = [...launcher.args, "stdio", "--agent", own?.agent ?? as, ...options];
  const launch = { command: launcher.command, args, ...(Object.keys(env).length > 0 && { env }) };
  return reconnected(current, { ...agent.stdio(launch), ...(own?.entry.cwd && { cwd: own.entry.cwd }) });
}
