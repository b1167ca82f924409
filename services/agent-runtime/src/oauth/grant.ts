import * as Schema from "effect/Schema";
import { Id, Strings } from "../contracts/common.ts";

const optional = Schema.optional;
const Secret = Schema.RedactedFromValue(Schema.String);

const Client = Schema.Struct({
  kind: Schema.Literals(["entered", "document", "registered"]),
  id: Schema.String,
  secret: optional(Secret),
  authMethod: optional(Schema.String),
  redirectUri: Schema.String,
  /** The scopes that a registered client may ask for, where the issuer limits them. */
  scopes: optional(Strings),
});
export type Client = typeof Client.Type;

const Tokens = Schema.Struct({
  access: Secret,
  refresh: optional(Secret),
  /** Milliseconds since 1970. */
  refreshAt: optional(Schema.Finite),
});
export type Tokens = typeof Tokens.Type;

const Grant = Schema.Struct({
  id: Id,
  auth: Schema.Literal("oauth"),
  /** SHA-256 of the server's real URL, which may hold secrets. */
  server: Schema.String,
  issuer: Schema.String,
  resource: optional(Schema.String),
  resourceMetadataUrl: optional(Schema.String),
  revocation: optional(Schema.Struct({ endpoint: Schema.String, authMethods: Strings })),
  client: Client,
  requestedScopes: Strings,
  scopes: Strings,
  /** Absent once they have been refused. */
  tokens: optional(Tokens),
});
export type Grant = typeof Grant.Type;

export const CredentialsFile = Schema.Struct({ version: Schema.Literal(1), grants: Schema.Array(Grant) });
export type CredentialsFile = typeof CredentialsFile.Type;

export function scopeList(scope: string | undefined): string[] {
  return scope?.split(/\s+/).filter(Boolean) ?? [];
}

export function union(...lists: readonly (readonly string[] | undefined)[]): string[] {
  return [...new Set(lists.flatMap((list) => list ?? []))];
}

export function covers(held: readonly string[], wanted: readonly string[]): boolean {
  return wanted.every((scope) => held.includes(scope));
}

export function isDue(tokens: Tokens): boolean {
  return tokens.refresh !== undefined && tokens.refreshAt !== undefined && tokens.refreshAt <= Date.now();
}
