import * as Redacted from "effect/Redacted";
import { type Connector, type ConnectorView, type Location, MASK } from "../connector-contract.ts";
import { settingsOf } from "./declaration.ts";
import { hiddenKeys } from "./hidden-values.ts";

export interface Observed extends Pick<ConnectorView, "status" | "auth" | "signIn"> {
  readonly toolCount: number | undefined;
  readonly changedTools: number;
  readonly shadowsUserConnector: boolean;
}

function masked(connector: Connector, location: Location): Record<string, string> {
  return Object.fromEntries(
    Object.entries(connector[location]).map(([key, value]) => {
      const isNeeded = connector.needs?.includes(key) && Redacted.value(value) === "";
      return [key, isNeeded ? "" : MASK];
    }),
  );
}

export function viewOf(connector: Connector, observed: Observed): ConnectorView {
  const { managed } = connector;
  const { signIn, toolCount, changedTools, shadowsUserConnector } = observed;
  const scrubbed = (location: Location): string[] =>
    hiddenKeys(connector).flatMap((hidden) => (hidden.location === location ? [hidden.key] : []));
  return {
    ...settingsOf(connector),
    name: connector.name,
    enabled: connector.enabled,
    env: masked(connector, "env"),
    headers: masked(connector, "headers"),
    secretKeys: { env: Object.keys(connector.env), headers: Object.keys(connector.headers) },
    scrubbedKeys: { env: scrubbed("env"), headers: scrubbed("headers") },
    revision: connector.revision,
    source: connector.source,
    auth: observed.auth,
    status: observed.status,
    ...(toolCount !== undefined && { toolCount }),
    ...(changedTools > 0 && { changedTools }),
    ...(signIn && { signIn }),
    ...(managed && {
      managed: { declaredIn: managed.declaredIn, tokenSources: managed.tokenSources, shadowsUserConnector },
    }),
  };
}
