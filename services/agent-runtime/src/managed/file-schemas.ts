import * as Schema from "effect/Schema";
import { Id, Strings } from "../contracts/common.ts";
import { limits } from "../contracts/limits.ts";

const optional = Schema.optionalKey;
const text = (description: string) => Schema.String.annotate({ description });

/** YAML reads a section whose entries are all commented out as null. */
const section = <S extends Schema.Top>(schema: S) => optional(Schema.NullOr(schema));

const StaticBearer = Schema.Struct({
  token_ref: optional(text("The name of a token: lower-case letters, digits and _.")),
  token_refs: optional(
    Strings.annotate({ description: "Names of tokens that are used in turn, request by request." }).check(
      Schema.isMinLength(1, { message: "List at least one reference" }),
    ),
  ),
  token_env: optional(text("Deprecated. The HUSHPORT_* variable that holds the token.")),
}).annotate({ description: "Exactly one of token_ref, token_refs and token_env." });
export type StaticBearer = typeof StaticBearer.Type;

const ServerEntry = Schema.Struct({
  name: Id,
  url: text("The server's http or https address."),
  auth: optional(
    Schema.Struct({
      mode: Schema.Literals(["none", "oauth", "static_bearer"]),
      static_bearer: optional(StaticBearer),
    }).annotate({ description: "Absent: anonymous until the server asks for a sign-in." }),
  ),
  allow_http: optional(Schema.Boolean.annotate({ description: "Lets a token go to plain http beyond loopback." })),
});
export type ServerEntry = typeof ServerEntry.Type;

const AgentEntry = Schema.Struct({
  name: Id,
  token_ref: text("The name of the token that this agent presents."),
  allow: optional(Strings.annotate({ description: "Patterns that it may use. Absent: everything. Empty: nothing." })),
});
export type AgentEntry = typeof AgentEntry.Type;

export const SettingsFile = Schema.Struct({
  credential_store: section(
    Schema.Struct({
      api_key: section(
        Schema.Struct({
          file: optional(
            Schema.NonEmptyString.annotate({ description: "The token file. A relative path starts at this folder." }),
          ),
        }),
      ),
    }),
  ),
  mcp: section(
    Schema.Struct({
      mode: optional(Schema.Literal("global")),
      servers: section(
        Schema.Array(ServerEntry).check(
          Schema.isMaxLength(limits.connectors, { message: `The limit is ${limits.connectors} connectors` }),
        ),
      ),
    }),
  ),
  agents: section(Schema.Array(AgentEntry)),
}).annotate({ title: "settings.yaml", description: "Managed connectors and agents. It holds no secrets." });
export type SettingsFile = typeof SettingsFile.Type;

export const AuthFile = Schema.Struct({
  mcp: section(Schema.Record(Schema.String, Schema.Struct({ token: Schema.NullOr(Schema.String) }))),
  providers: section(
    Schema.Record(Schema.String, Schema.Struct({ api_key: Schema.NullOr(Schema.String) })).annotate({
      description: "Other tools' keys: kept, never used.",
    }),
  ),
}).annotate({ title: "auth.yaml", description: "Static bearer tokens, by reference." });
export type AuthFile = typeof AuthFile.Type;
