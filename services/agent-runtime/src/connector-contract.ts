import type * as Redacted from "effect/Redacted";
import * as Schema from "effect/Schema";
import { ById, Id, Nothing, StringRecord, Strings } from "./contracts/common.ts";
import type { ManagedDetails } from "./contracts/managed.ts";
import { ManagedView } from "./contracts/managed.ts";
import { SignInView } from "./contracts/sign-in.ts";

export const MASK = "••••••••";

export const locations = ["env", "headers"] as const;
export type Location = (typeof locations)[number];

const optional = Schema.optionalKey;

const Switches = Schema.Record(Schema.String, Schema.Boolean);
const KeysByLocation = Schema.Struct({ env: Strings, headers: Strings });

const settings = {
  id: Id,
  name: optional(Schema.String),
  transport: Schema.Literals(["stdio", "http"]),
  command: optional(Schema.String),
  args: optional(Strings),
  cwd: optional(Schema.String),
  url: optional(Schema.String),
  allowTools: optional(Strings),
  denyTools: optional(Strings),
  shared: optional(Schema.Boolean),
  idleSeconds: optional(Schema.Finite.check(Schema.isGreaterThan(0))),
  passEnv: optional(Strings),
  project: optional(Schema.String.annotate({ description: "The project it came from. It is left off /mcp." })),
  needs: optional(Strings.annotate({ description: "Keys of env or headers that still lack their value." })),
  holdChanges: optional(Schema.Boolean.annotate({ description: "Hide new and changed tools until accepted." })),
  scrub: optional(
    Schema.Struct({ env: optional(Switches), headers: optional(Switches) }).annotate({
      description: "Per key: true always hides the value in results, false never does.",
    }),
  ),
};

export type ConnectorSettings = Schema.Struct<typeof settings>["Type"];

export const ConnectorInput = Schema.Struct({
  ...settings,
  enabled: optional(Schema.Boolean),
  env: optional(StringRecord),
  headers: optional(StringRecord),
  revision: optional(Schema.Int.annotate({ description: "The revision that was edited; 0 to add only if new." })),
});
export type ConnectorInput = typeof ConnectorInput.Type;

export const ConnectorStatus = Schema.Struct({
  state: Schema.Literals(["idle", "starting", "ready", "auth-required", "error", "disabled"]),
  code: optional(Schema.String),
  message: optional(Schema.String),
});
export type ConnectorStatus = typeof ConnectorStatus.Type;

export const ConnectorView = Schema.Struct({
  ...settings,
  name: Schema.String,
  enabled: Schema.Boolean,
  env: StringRecord,
  headers: StringRecord,
  secretKeys: KeysByLocation,
  scrubbedKeys: KeysByLocation,
  revision: Schema.Int,
  source: Schema.Literals(["user", "settings", "flag"]),
  auth: Schema.Literals(["none", "static", "oauth"]),
  status: ConnectorStatus,
  toolCount: optional(Schema.Int),
  changedTools: optional(Schema.Int),
  signIn: optional(SignInView),
  managed: optional(ManagedView),
});
export type ConnectorView = typeof ConnectorView.Type;

export const ConnectorList = Schema.Struct({ connectors: Schema.Array(ConnectorView) });

export type Secret = Redacted.Redacted<string>;
export type Secrets = Readonly<Record<string, Secret>>;

/** A connector inside the runtime. It is immutable: a change makes a new object. */
export interface Connector extends Omit<ConnectorInput, "env" | "headers"> {
  readonly name: string;
  readonly enabled: boolean;
  readonly env: Secrets;
  readonly headers: Secrets;
  readonly revision: number;
  readonly source: ConnectorView["source"];
  readonly managed?: ManagedDetails;
}

export const connectorEndpoints = {
  "GET /api/agent/connectors": { summary: "List connectors, masked.", input: Nothing, output: ConnectorList },
  "POST /api/agent/connectors": {
    summary: "Save a whole connector or an edited view. It does not wait for the server.",
    input: ConnectorInput,
    output: ConnectorList,
  },
  "DELETE /api/agent/connectors": { summary: "Remove a connector and its grant.", input: ById, output: ConnectorList },
} as const;
