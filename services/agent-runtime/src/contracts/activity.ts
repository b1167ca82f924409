import * as Schema from "effect/Schema";

export const ActivityEntry = Schema.Struct({
  time: Schema.String,
  agent: Schema.String,
  connector: Schema.String,
  tool: Schema.String,
  durationMs: Schema.Number,
  outcome: Schema.Literals(["ok", "error", "denied", "cancelled"]),
});
export type ActivityEntry = typeof ActivityEntry.Type;

export const ActivityFilter = Schema.Struct({
  agent: Schema.optionalKey(Schema.String),
  connector: Schema.optionalKey(Schema.String),
  limit: Schema.optionalKey(Schema.FiniteFromString.check(Schema.isInt(), Schema.isGreaterThanOrEqualTo(0))),
});
export type ActivityFilter = typeof ActivityFilter.Type;

export const activityEndpoints = {
  "GET /api/agent/activity": {
    summary: "The latest calls, oldest first, without arguments or results.",
    input: ActivityFilter,
    output: Schema.Struct({ activity: Schema.Array(ActivityEntry) }),
  },
} as const;
