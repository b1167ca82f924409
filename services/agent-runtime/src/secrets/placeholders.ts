import * as Redacted from "effect/Redacted";
import type { Connector, Secrets } from "../connector-contract.ts";
import { HushportError } from "../contracts/errors.ts";

export const WORKING_FOLDER = "workspaceFolder";
/** The value of a key with this ending is URL text already, and is not percent-encoded again. */
export const ENCODED_SUFFIX = "_URLENCODED";
export const placeholderPattern = /\$\{([^${}]+)\}/g;

export const placeholder = (name: string): string => `\${${name}}`;

export function reveal(secrets: Secrets): Record<string, string> {
  return Object.fromEntries(Object.entries(secrets).map(([key, value]) => [key, Redacted.value(value)]));
}

function fill(text: string, lookUp: (name: string) => string | undefined): string {
  return text.replace(placeholderPattern, (whole, name: string) => lookUp(name) ?? whole);
}

function ownValue({ env }: Connector, name: string): string | undefined {
  const secret = Object.hasOwn(env, name) ? env[name] : undefined;
  return secret && Redacted.value(secret);
}

export function usesWorkingFolder({ args = [], cwd = "" }: Connector): boolean {
  return [cwd, ...args].some((text) => text.includes(placeholder(WORKING_FOLDER)));
}

/** Real values, for the spawner. Fails with no-working-folder. `env` includes every key of the connector's. */
export function fillLaunch(
  connector: Connector,
  workingFolder: string | undefined,
): { command: string; args: string[]; cwd: string | undefined; env: Record<string, string> } {
  if (workingFolder === undefined && usesWorkingFolder(connector)) {
    throw new HushportError(
      "no-working-folder",
      `${connector.id} uses ${placeholder(WORKING_FOLDER)}, and this connection has no working folder. ` +
        "Use it from an agent that is open in a project, or write the folder's path in its place.",
    );
  }
  const folder = (name: string): string | undefined => (name === WORKING_FOLDER ? workingFolder : undefined);
  return {
    command: connector.command ?? "",
    args: (connector.args ?? []).map((arg) => fill(arg, (name) => folder(name) ?? ownValue(connector, name))),
    cwd: connector.cwd && fill(connector.cwd, folder),
    env: reveal(connector.env),
  };
}

/** Real values, for a request. */
export function fillRequest(connector: Connector): { url: URL; headers: Record<string, string> } {
  const url = fill(connector.url ?? "", (name) => {
    const value = ownValue(connector, name);
    return value && (name.endsWith(ENCODED_SUFFIX) ? value.replaceAll("#", "%23") : encodeURIComponent(value));
  });
  return { url: new URL(url), headers: reveal(connector.headers) };
}
