import { realpath } from "node:fs/promises";
import { dirname } from "node:path";
import type { Connector } from "../connector-contract.ts";
import type { Environment } from "../contracts/common.ts";
import type { ManagedAgent, ServeFlags, StartKind } from "../contracts/managed.ts";
import { removeAbandonedWrites } from "../storage/files.ts";
import type { Paths } from "../storage/paths.ts";
import { readDeclarations } from "./declarations.ts";
import { NEVER_STARTED, readLastStart, writeLastStart } from "./last-start.ts";
import { resolveAgents } from "./managed-agents.ts";
import { managedConnector } from "./managed-connector.ts";
import { startFromFlags } from "./serve-flags.ts";
import { TokenResolver } from "./token-resolver.ts";

export interface ManagedRequest {
  readonly env: Environment;
  readonly paths: Paths;
  readonly kind: StartKind;
  /** Given for `serve`, and for a restart in its process. Without them, a start reuses the file and servers of the last one. */
  readonly flags?: ServeFlags;
}

export interface Managed {
  readonly connectors: readonly Connector[];
  readonly agents: readonly ManagedAgent[];
  /** The host prints each once, to stderr and the log. */
  readonly warnings: readonly string[];
  /** The host calls this once it listens, so that a start that fails changes nothing. */
  remember(): Promise<void>;
}

/** A killed `hushport secret` leaves its draft beside the token file, which may be anywhere. */
async function removeDraftsBeside(path: string): Promise<void> {
  await removeAbandonedWrites(dirname(await realpath(path).catch(() => path))).catch(() => undefined);
}

/** Called under the lock, once for each start. */
export async function loadManaged({ env, paths, kind, flags }: ManagedRequest): Promise<Managed> {
  const start = flags && kind !== "background" ? startFromFlags(flags, paths) : await readLastStart(paths);
  const declared = await readDeclarations(paths, start);
  const resolver = await TokenResolver.open(env, declared, kind === "background" ? start : NEVER_STARTED);
  const connectors = declared.servers.map((server) => managedConnector(server, resolver.resolve(server.needs)));
  const agents = resolveAgents(declared.agents, resolver);

  const failures = [
    ...connectors.map(({ id, managed }) => ({ subject: `Connector ${id}`, failure: managed?.failure })),
    ...agents.map(({ agent, failure }) => ({ subject: `Agent ${agent.name}`, failure })),
  ];
  const { brokenFile, variableUse } = resolver;
  const warnings = [
    ...declared.warnings,
    ...(brokenFile ? [brokenFile.message] : []),
    ...failures.flatMap(({ subject, failure }) => {
      if (!failure) return [];
      return `${subject} cannot be used. ${failure === brokenFile ? "See the warning above." : failure.message}`;
    }),
  ];
  const record = { ...start, won: variableUse.won, unset: kind === "background" ? start.unset : variableUse.unset };
  return {
    connectors,
    agents: agents.map(({ agent }) => agent),
    warnings,
    async remember() {
      await removeDraftsBeside(declared.authFile.path);
      await writeLastStart(paths, record);
    },
  };
}
