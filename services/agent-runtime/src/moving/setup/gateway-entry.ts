import { type Connector, MASK } from "../../connector-contract.ts";
import type { JsonObject } from "../../contracts/common.ts";
import { HushportError } from "../../contracts/errors.ts";
import { isObject } from "../../protocol/json-rpc.ts";
import type { Runtime } from "../../runtime.ts";
import { isBarred } from "../formats/find-entries.ts";
import { OWN_NAME, type OwnEntry, ownEntry } from "../formats/own-entry.ts";
import { unreadable, valueAt } from "../formats/parse-config.ts";
import type { AgentConfig } from "./agent-config.ts";
import { type Bridge, bridgeEntry, reconnected } from "./entries.ts";

/** The `hushport` entry as it stands. */
export interface GatewayEntry {
  readonly path: readonly string[];
  readonly value: unknown;
  readonly own: OwnEntry | undefined;
  readonly isOff: boolean;
}

export function findGatewayEntry({ agent, root, path: file }: AgentConfig): GatewayEntry {
  const servers = root[agent.serversKey] ?? {};
  if (!isObject(servers)) throw unreadable(file, agent.serversKey, "it should be an object of servers by name");
  const path = [agent.serversKey, OWN_NAME];
  const value = valueAt(root, path);
  const own = ownEntry(OWN_NAME, value);
  if (value !== undefined && (!own || own.connector)) {
    throw new HushportError("exists", `${file} has another server named ${OWN_NAME}. Rename it, then try again.`);
  }
  return { path, value, own, isOff: own?.entry.enabled === false || isBarred(root, OWN_NAME) };
}

export function stdioGateway(
  bridge: Bridge,
  current: GatewayEntry,
  except: readonly string[],
  served: readonly Connector[],
): JsonObject {
  const entry = bridgeEntry(
    bridge,
    OWN_NAME,
    current.value,
    except.flatMap((id) => ["--except", id]),
  );
  const { passEnvKey } = bridge.agent;
  const passed = current.own?.entry.passEnv ?? [];
  const names = [...new Set([...passed, ...served.flatMap((connector) => connector.passEnv ?? [])])];
  return passEnvKey && names.length > passed.length ? { ...entry, [passEnvKey]: names } : entry;
}

/** The token that the entry holds if it still works; otherwise a new one. */
export async function tokenFor(
  { agents }: Runtime,
  as: string,
  current: GatewayEntry,
  dryRun: boolean,
): Promise<string> {
  const held = current.own?.entry.headers.Authorization?.replace(/^Bearer /, "");
  if (held && agents.authenticate(held)?.name === as) return held;
  return dryRun ? MASK : agents.issueToken(as);
}

export function httpGateway(
  { agent }: Bridge,
  current: GatewayEntry,
  except: readonly string[],
  url: string,
  token: string,
): JsonObject {
  const endpoint = `${url}/mcp${except.length > 0 ? `?except=${except.join(",")}` : ""}`;
  const entry = reconnected(current.value, agent.http?.(endpoint, { Authorization: `Bearer ${token}` }) ?? {});
  return Object.fromEntries(Object.entries(entry).filter(([key]) => key !== agent.passEnvKey));
}
