import * as Schema from "effect/Schema";
import { ById, Strings } from "./common.ts";

export const ToolChange = Schema.Struct({
  tool: Schema.String,
  kind: Schema.Literals(["changed", "new"]),
  held: Schema.Boolean,
  diff: Schema.Array(Schema.Struct({ change: Schema.Literals(["same", "added", "removed"]), text: Schema.String })),
  digest: Schema.String.annotate({
    description: "Names this very change, so that a later one is not accepted unseen.",
  }),
});
export type ToolChange = typeof ToolChange.Type;

const ToolChanges = Schema.Struct({ changes: Schema.Array(ToolChange) });

export const toolReviewEndpoints = {
  "GET /api/agent/connectors/changes": {
    summary: "Tools whose description or schema changed since it was accepted.",
    input: ById,
    output: ToolChanges,
  },
  "POST /api/agent/connectors/changes/accept": {
    summary: "Accept changes by their digests. Answers with those that remain.",
    input: Schema.Struct({ id: Schema.String, digests: Strings }),
    output: ToolChanges,
  },
} as const;
