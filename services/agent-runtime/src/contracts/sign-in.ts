import * as Schema from "effect/Schema";
import { ById, Done, Failed, Strings } from "./common.ts";

const optional = Schema.optionalKey;

export const SignInView = Schema.Struct({
  state: Schema.Literals(["signed-in", "waiting", "needed"]).annotate({
    description: "waiting: a sign-in is open in a browser. needed: the server has asked for one.",
  }),
  scopes: Strings,
  issuer: optional(Schema.String),
});
export type SignInView = typeof SignInView.Type;

export const FIXED_REDIRECT_URI = "http://127.0.0.1:65245/callback";

export const LoginRequest = Schema.Struct({
  id: Schema.String,
  clientId: optional(Schema.String),
  clientSecret: optional(Schema.String),
  clientMetadataUrl: optional(Schema.String),
  opensBrowser: optional(Schema.Boolean.annotate({ description: "The caller opens the link, unless alreadyOpen." })),
});
export type LoginRequest = typeof LoginRequest.Type;

const SignInLink = Schema.Struct({
  authorizationUrl: Schema.String,
  alreadyOpen: optional(Schema.Literal(true).annotate({ description: "Another caller has opened a browser on it." })),
});
export type SignInLink = typeof SignInLink.Type;

const Outcome = Schema.Union([Done, Failed]);
export type SignInOutcome = typeof Outcome.Type;

export const signInEndpoints = {
  "POST /api/agent/connectors/login": {
    summary: "Start or join a sign-in; the caller opens the link. Fails with client-id-required where one is needed.",
    input: LoginRequest,
    output: Schema.Union([SignInLink, Done]),
  },
  "POST /api/agent/connectors/login/wait": { summary: "Wait for the sign-in to end.", input: ById, output: Outcome },
  "POST /api/agent/connectors/login/finish": {
    summary: "Finish a sign-in with the address that the browser ended on.",
    input: Schema.Struct({ id: Schema.String, url: Schema.String }),
    output: Outcome,
  },
  "DELETE /api/agent/connectors/login": { summary: "Cancel the open sign-in.", input: ById, output: Done },
  "POST /api/agent/connectors/logout": {
    summary: "Revoke and delete the grant.",
    input: ById,
    output: Schema.Struct({ ...Done.fields, revoked: Schema.Boolean }),
  },
} as const;
