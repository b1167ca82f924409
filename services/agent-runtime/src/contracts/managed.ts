import type * as Redacted from "effect/Redacted";
import * as Schema from "effect/Schema";
import { Strings } from "./common.ts";
import type { HushportError } from "./errors.ts";

export const ManagedView = Schema.Struct({
  declaredIn: Schema.String.annotate({ description: "The path of settings.yaml, or --mcp-server." }),
  tokenSources: Strings.annotate({ description: "Where each token came from; never its value." }),
  shadowsUserConnector: Schema.Boolean,
});
export type ManagedView = typeof ManagedView.Type;

export interface ManagedDetails extends Omit<ManagedView, "shadowsUserConnector"> {
  /** `auto` is an entry with no `auth`: it signs in when challenged. `none` never does. */
  readonly authMode: "auto" | "none" | "oauth" | "static";
  /** Bearer tokens, used in turn, request by request. */
  readonly tokens: readonly Redacted.Redacted<string>[];
  /** Whether a token may go to plain http beyond loopback. */
  readonly allowHttp?: boolean;
  /** When set, the connector is in error and no request goes out. */
  readonly failure?: HushportError;
}

export interface ManagedAgent {
  readonly name: string;
  readonly token: Redacted.Redacted<string>;
  readonly allow?: readonly string[];
}

export interface ServeFlags {
  readonly port?: number;
  readonly apiKeyFile?: string;
  /** Each is NAME=URL, as typed. */
  readonly mcpServers: readonly string[];
}

/** `serve` and `restart` are a person's decision; `background` is any other command, a bridge or the desktop app. */
export type StartKind = "serve" | "restart" | "background";
