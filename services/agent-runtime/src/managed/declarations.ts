import { join, resolve } from "node:path";
import type { ManagedDetails } from "../contracts/managed.ts";
import type { Paths } from "../storage/paths.ts";
import type { AuthFileChoice } from "./auth-file.ts";
import type { AgentEntry, ServerEntry, SettingsFile, StaticBearer } from "./file-schemas.ts";
import { readYamlText, refuser } from "./file-text.ts";
import type { FlagServer, LastStart } from "./last-start.ts";
import { flagVariable, isOwnVariable, isReference, referenceVariable } from "./references.ts";

export type TokenNeed =
  | { readonly kind: "reference"; readonly reference: string; readonly variable: string }
  | { readonly kind: "token_env" | "flag"; readonly variable: string }
  | { readonly kind: "bad-reference" | "bad-variable"; readonly variable?: undefined };

export interface DeclaredServer extends FlagServer, Pick<ManagedDetails, "authMode" | "declaredIn"> {
  readonly source: "settings" | "flag";
  readonly allowHttp: boolean;
  readonly needs: readonly TokenNeed[];
}

export interface DeclaredAgent extends Omit<AgentEntry, "token_ref"> {
  readonly needs: readonly TokenNeed[];
}

/** What the flags and settings.yaml ask for, before any secret is looked up. */
export interface Declarations {
  readonly authFile: AuthFileChoice;
  readonly servers: readonly DeclaredServer[];
  readonly agents: readonly DeclaredAgent[];
  readonly warnings: readonly string[];
}

function referenceNeeds(references: readonly string[]): TokenNeed[] {
  if (!references.every(isReference)) return [{ kind: "bad-reference" }];
  return references.map((reference) => ({ kind: "reference", reference, variable: referenceVariable(reference) }));
}

function staticNeeds({ token_ref = "", token_refs = [token_ref], token_env }: StaticBearer = {}): TokenNeed[] {
  if (token_env === undefined) return referenceNeeds(token_refs);
  return [isOwnVariable(token_env) ? { kind: "token_env", variable: token_env } : { kind: "bad-variable" }];
}

function fromEntry({ name, url, auth, allow_http = false }: ServerEntry, declaredIn: string): DeclaredServer {
  const authMode = auth?.mode === "static_bearer" ? "static" : (auth?.mode ?? "auto");
  const needs = authMode === "static" ? staticNeeds(auth?.static_bearer) : [];
  return { name, url, source: "settings", declaredIn, authMode, allowHttp: allow_http, needs };
}

function fromFlag(server: FlagServer): DeclaredServer {
  const needs: TokenNeed[] = [{ kind: "flag", variable: flagVariable(server.name) }];
  return { ...server, source: "flag", declaredIn: "--mcp-server", authMode: "auto", allowHttp: false, needs };
}

function warningsAbout({ name, auth }: ServerEntry): string[] {
  if (!auth?.static_bearer) return [];
  if (auth.mode !== "static_bearer")
    return [`Connector ${name}: static_bearer is ignored, as its mode is ${auth.mode}.`];
  const isDeprecated = isOwnVariable(auth.static_bearer.token_env ?? "");
  return isDeprecated ? [`Connector ${name}: token_env is deprecated. Use token_ref.`] : [];
}

async function readSettings(path: string): Promise<SettingsFile> {
  const refuse = refuser("damaged-file", path);
  const file = await readYamlText(path, refuse);
  return file ? (await import("./parse-settings.ts")).parseSettings(file.text, refuse) : {};
}

export async function readDeclarations(paths: Paths, start: LastStart): Promise<Declarations> {
  const folder = start.configFolder ?? paths.config;
  const settingsPath = join(folder, "settings.yaml");
  const settings = await readSettings(settingsPath);
  const namedFile = start.apiKeyFile ?? settings.credential_store?.api_key?.file;
  const replaced = new Set(start.servers.map(({ name }) => name));
  const entries = (settings.mcp?.servers ?? []).filter(({ name }) => !replaced.has(name));
  return {
    authFile: { path: resolve(folder, namedFile ?? "auth.yaml"), named: namedFile !== undefined },
    servers: [...entries.map((entry) => fromEntry(entry, settingsPath)), ...start.servers.map(fromFlag)],
    agents: (settings.agents ?? []).map(({ token_ref, ...agent }) => ({
      ...agent,
      needs: referenceNeeds([token_ref]),
    })),
    warnings: entries.flatMap(warningsAbout),
  };
}
