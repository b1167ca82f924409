import * as Redacted from "effect/Redacted";
import type { Connector, ConnectorInput, ConnectorSettings, Secrets } from "../connector-contract.ts";
import { checkSendable } from "./check-sendable.ts";
import { checkNoMask, keepMaskedValues } from "./masks.ts";
import { moveCredentials } from "./move-credentials.ts";
import { splitServerUrl } from "./server-url.ts";

/** A connector as connectors.json holds it, with real values. */
export interface Declaration extends ConnectorSettings {
  readonly name: string;
  readonly enabled: boolean;
  readonly env: Readonly<Record<string, string>>;
  readonly headers: Readonly<Record<string, string>>;
  readonly revision: number;
}

/** The fields that may be shown. Each is named here, so that a new one stays out until it is added. */
export function settingsOf(from: ConnectorSettings): ConnectorSettings {
  return {
    id: from.id,
    transport: from.transport,
    ...(from.command && { command: from.command }),
    ...(from.args && { args: from.args }),
    ...(from.cwd && { cwd: from.cwd }),
    ...(from.url && { url: from.url }),
    ...(from.allowTools && { allowTools: from.allowTools }),
    ...(from.denyTools && { denyTools: from.denyTools }),
    ...(from.shared !== undefined && { shared: from.shared }),
    ...(from.idleSeconds !== undefined && { idleSeconds: from.idleSeconds }),
    ...(from.passEnv && { passEnv: from.passEnv }),
    ...(from.project && { project: from.project }),
    ...(from.needs?.length && { needs: from.needs }),
    ...(from.holdChanges !== undefined && { holdChanges: from.holdChanges }),
    ...(from.scrub && { scrub: from.scrub }),
  };
}

/** Applies the secret rules to what was sent. The revision is still the stored one, or 0. */
export function declare(input: ConnectorInput, stored?: Declaration): Declaration {
  const settings = { ...settingsOf(input), name: input.name?.trim() ? input.name : input.id };
  checkNoMask(settings);
  if (settings.url) splitServerUrl(settings.url);
  const { env, headers } = keepMaskedValues(input, stored);
  checkSendable({ ...settings, env, headers });
  const moved = moveCredentials({ ...settings, env });
  checkNoMask({ url: Object.values(moved.env) });
  const isEmpty = (key: string): boolean => env[key] === "" || headers[key] === "";
  return {
    ...settingsOf({ ...moved, needs: [...new Set(input.needs ?? stored?.needs)].filter(isEmpty) }),
    name: settings.name,
    enabled: input.enabled ?? true,
    env: moved.env,
    headers,
    revision: stored?.revision ?? 0,
  };
}

export function sealValues(values: Readonly<Record<string, string>>): Secrets {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, Redacted.make(value)]));
}

export function seal(declaration: Declaration): Connector {
  return { ...declaration, env: sealValues(declaration.env), headers: sealValues(declaration.headers), source: "user" };
}
