import { mayReach } from "../../agents/access.ts";
import type { Agent } from "../../agents/agents-service.ts";
import { isTwin, type OwnServers, ownServers } from "../../agents/own-servers.ts";
import type { Connector } from "../../connector-contract.ts";
import type { GatewayEntry } from "./gateway-entry.ts";
import type { EntryPlan } from "./plan-entries.ts";
import type { SetupRecord } from "./records.ts";

/** What the `hushport` entry serves. */
export interface GatewayScope {
  readonly except: readonly string[];
  readonly served: readonly Connector[];
  readonly own: OwnServers;
  readonly held: Pick<SetupRecord, "except" | "merged">;
}

export function gatewayScope(
  file: string,
  entries: EntryPlan,
  gateway: GatewayEntry,
  record: SetupRecord | undefined,
  known: { readonly stored: readonly Connector[]; readonly unsaved: readonly Connector[] },
  rights: Agent | undefined,
): GatewayScope {
  const merged = new Set([...(record?.merged ?? []), ...entries.merged]);
  const isOwn = ({ id }: Connector): boolean => entries.except.has(id) || merged.has(id);
  const own = ownServers(file, [...known.stored, ...known.unsaved].filter(isOwn));
  const twins = known.stored.filter((connector) => isTwin([own], connector));
  const leftOut = [...entries.except, ...twins.map(({ id }) => id)];
  const addedByHand = gateway.own?.except.filter((id) => !record?.except.includes(id)) ?? [];
  const except = new Set([...leftOut, ...addedByHand]);
  const served = [...known.stored, ...known.unsaved.filter(({ id }) => merged.has(id))].filter(
    (connector) =>
      connector.enabled &&
      !connector.project &&
      !except.has(connector.id) &&
      (!rights || mayReach({ ...rights, own: [own] }, connector)),
  );
  return { except: [...except].sort(), served, own, held: { except: leftOut, merged: [...merged] } };
}
