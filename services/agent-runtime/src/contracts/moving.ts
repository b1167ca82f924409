import * as Schema from "effect/Schema";
import { Nothing, Problem, StringRecord, Strings } from "./common.ts";

const optional = Schema.optionalKey;

/** The caller's own environment and folder; the runtime's are used where they are left out. */
const caller = { env: optional(StringRecord), cwd: optional(Schema.String) };

export const ImportRequest = Schema.Struct({
  ...caller,
  files: optional(Strings.annotate({ description: "With no files and no text, every known agent's config." })),
  text: optional(Schema.String),
  only: optional(Strings.annotate({ description: "Ids from a dry run; the rest are left out." })),
  dryRun: optional(Schema.Boolean),
});
export type ImportRequest = typeof ImportRequest.Type;

export const ImportedEntry = Schema.Struct({
  name: Schema.String,
  from: Strings.annotate({ description: "The agents or files that have it." }),
  outcome: Schema.Literals(["added", "exists", "skipped", "failed"]),
  id: optional(Schema.String),
  summary: optional(Schema.String.annotate({ description: "Its command line or URL, with placeholders." })),
  secretKeys: Strings,
  enabled: Schema.Boolean,
  needs: Strings,
  reason: optional(Schema.String),
});
export type ImportedEntry = typeof ImportedEntry.Type;

export const ImportReport = Schema.Struct({
  entries: Schema.Array(ImportedEntry),
  problems: Schema.Array(Problem).annotate({ description: "Files that could not be read." }),
});
export type ImportReport = typeof ImportReport.Type;

export const AgentApp = Schema.Struct({
  agent: Schema.String,
  title: Schema.String,
  file: Schema.String,
  installed: Schema.Boolean,
  connected: Schema.Boolean,
  acceptsHttp: Schema.Boolean,
  ownServers: Schema.Int.annotate({ description: "Entries that do not go through Hushport." }),
  problem: optional(Schema.String),
});
export type AgentApp = typeof AgentApp.Type;

export const SetupRequest = Schema.Struct({
  ...caller,
  agent: Schema.String,
  move: optional(Schema.Boolean),
  merge: optional(Schema.Boolean),
  http: optional(Schema.Boolean),
  undo: optional(Schema.Boolean),
  dryRun: optional(Schema.Boolean),
});
export type SetupRequest = typeof SetupRequest.Type;

export const SetupReport = Schema.Struct({
  agent: Schema.String,
  file: Schema.String,
  changed: Schema.Boolean,
  diff: Schema.String.annotate({ description: "A masked unified diff." }),
  gains: Strings,
  moved: Strings,
  stayed: Schema.Array(Schema.Struct({ name: Schema.String, reason: Schema.String })),
  needSignIn: Strings,
  notes: Strings,
});
export type SetupReport = typeof SetupReport.Type;

export const movingEndpoints = {
  "POST /api/agent/import": { summary: "Import servers, or preview it.", input: ImportRequest, output: ImportReport },
  "GET /api/agent/setup": {
    summary: "The known agents: which are installed and connected.",
    input: Nothing,
    output: Schema.Struct({ apps: Schema.Array(AgentApp) }),
  },
  "POST /api/agent/setup": {
    summary: "Point an agent's config at Hushport, undo that, or preview either.",
    input: SetupRequest,
    output: SetupReport,
  },
} as const;
