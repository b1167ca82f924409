import * as Schema from "effect/Schema";
import { Id, Nothing, Strings } from "./common.ts";

const optional = Schema.optionalKey;

export const AgentView = Schema.Struct({
  name: Schema.String,
  allow: optional(Strings.annotate({ description: "Absent: everything. Empty: nothing." })),
  search: Schema.Boolean,
  source: Schema.Literals(["user", "settings"]),
  revoked: Schema.Boolean,
  lastSeen: optional(Schema.String),
});
export type AgentView = typeof AgentView.Type;

const AgentList = Schema.Struct({ agents: Schema.Array(AgentView) });

export const NewAgent = Schema.Struct({ name: Id, allow: optional(Strings), search: optional(Schema.Boolean) });
export type NewAgent = typeof NewAgent.Type;

export const AgentChange = Schema.Struct({
  name: Schema.String,
  allow: optional(Schema.NullOr(Strings).annotate({ description: "null allows everything; absent changes nothing." })),
  search: optional(Schema.Boolean),
});
export type AgentChange = typeof AgentChange.Type;

export const agentEndpoints = {
  "GET /api/agent/agents": { summary: "List agents.", input: Nothing, output: AgentList },
  "POST /api/agent/agents": {
    summary: "Create an agent. This is the only time that its token is shown.",
    input: NewAgent,
    output: Schema.Struct({ name: Schema.String, token: Schema.String, url: Schema.String }),
  },
  "PATCH /api/agent/agents": { summary: "Change what an agent may use.", input: AgentChange, output: AgentList },
  "DELETE /api/agent/agents": {
    summary: "Revoke an agent, on its open sessions too.",
    input: Schema.Struct({ name: Schema.String }),
    output: AgentList,
  },
} as const;
