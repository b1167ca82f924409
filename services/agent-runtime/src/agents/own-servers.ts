import * as Schema from "effect/Schema";
import type { Connector } from "../connector-contract.ts";
import { Strings } from "../contracts/common.ts";
import { serverFingerprint } from "../secrets/server-fingerprint.ts";

/** The servers that one config file of an agent had at its setup, and the connectors that stand for them. */
export const OwnServers = Schema.Struct({ file: Schema.String, ids: Strings, fingerprints: Strings });
export type OwnServers = typeof OwnServers.Type;

export function ownServers(file: string, connectors: readonly Connector[]): OwnServers {
  return { file, ids: connectors.map(({ id }) => id), fingerprints: connectors.map(serverFingerprint) };
}

/** Another connector for a server that the agent has already: it would go round the agent's own tool filter. */
export function isTwin(own: readonly OwnServers[], connector: Connector): boolean {
  return (
    connector.project === undefined &&
    own.some(({ fingerprints }) => fingerprints.includes(serverFingerprint(connector))) &&
    !own.some(({ ids }) => ids.includes(connector.id))
  );
}

/** Adds what the connectors have become since, such as with a new key. */
export function upToDate(own: OwnServers, connectors: readonly Connector[]): OwnServers {
  const now = connectors.filter(({ id }) => own.ids.includes(id)).map(serverFingerprint);
  return { ...own, fingerprints: [...new Set([...own.fingerprints, ...now])] };
}
