import * as Schema from "effect/Schema";
import { ActivityEntry } from "./activity.ts";
import { LogLine } from "./catalogue.ts";
import { Nothing } from "./common.ts";

export const Finding = Schema.Struct({
  level: Schema.Literals(["ok", "warning", "problem"]),
  subject: Schema.String,
  message: Schema.String,
});
export type Finding = typeof Finding.Type;

export const RuntimeEvent = Schema.Union([
  Schema.Struct({ type: Schema.Literals(["hello", "connectors", "agents"]) }),
  Schema.Struct({ type: Schema.Literal("activity"), entries: Schema.Array(ActivityEntry) }),
  Schema.Struct({ type: Schema.Literal("log"), lines: Schema.Array(LogLine) }),
]);
export type RuntimeEvent = typeof RuntimeEvent.Type;

export const RuntimeStatus = Schema.Struct({
  url: Schema.String,
  pid: Schema.Int,
  version: Schema.String,
  home: Schema.String,
  foreground: Schema.Boolean.annotate({ description: "Whether `hushport serve` started it." }),
});
export type RuntimeStatus = typeof RuntimeStatus.Type;

export const runtimeEndpoints = {
  "POST /api/session": {
    summary: "Trade the one-time key of a link (/#key=KEY) for a browser session's token.",
    input: Schema.Struct({ key: Schema.String }),
    output: Schema.Struct({ token: Schema.String }),
  },
  "POST /api/agent/session/link": {
    summary: "Make a link that opens the UI signed in, once.",
    input: Nothing,
    output: Schema.Struct({ url: Schema.String }),
  },
  "GET /api/agent/status": {
    summary: "Describe the runtime.",
    input: Nothing,
    output: RuntimeStatus,
  },
  "GET /api/agent/events": {
    summary: "hello, then live changes. connectors and agents mean that the list should be read again.",
    input: Nothing,
    output: RuntimeEvent,
    stream: true,
  },
} as const;
