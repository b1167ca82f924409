import * as Schema from "effect/Schema";
import { ById, Failed, JsonObject, Strings } from "./common.ts";

const optional = Schema.optionalKey;
const open = <Fields extends Schema.Struct.Fields>(fields: Fields) =>
  Schema.StructWithRest(Schema.Struct(fields), [JsonObject]);

const text = optional(Schema.String);

const Icon = open({
  src: Schema.String,
  mimeType: text,
  sizes: optional(Strings),
  theme: optional(Schema.Literals(["light", "dark"])),
});

const described = {
  name: Schema.NonEmptyString,
  title: text,
  description: text,
  icons: optional(Schema.Array(Icon)),
  _meta: optional(JsonObject),
};

const Instant = Schema.String.check(Schema.isPattern(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/));

const readable = {
  ...described,
  name: Schema.String,
  mimeType: text,
  annotations: optional(
    open({
      audience: optional(Schema.Array(Schema.Literals(["user", "assistant"]))),
      priority: optional(Schema.Number.check(Schema.isBetween({ minimum: 0, maximum: 1 }))),
      lastModified: optional(Instant),
    }),
  ),
};

const hint = optional(Schema.Boolean);

const isSubschema = Schema.is(Schema.Union([Schema.ObjectKeyword, Schema.Boolean]));

const schemaFields = {
  properties: optional(
    JsonObject.check(Schema.makeFilter((properties) => Object.values(properties).every(isSubschema))),
  ),
  required: optional(Strings),
};

export const Tool = open({
  ...described,
  inputSchema: open({ type: Schema.Literal("object"), ...schemaFields }),
  outputSchema: optional(open(schemaFields)),
  execution: optional(open({ taskSupport: optional(Schema.Literals(["required", "optional", "forbidden"])) })),
  annotations: optional(
    open({
      title: optional(Schema.String),
      readOnlyHint: hint,
      destructiveHint: hint,
      idempotentHint: hint,
      openWorldHint: hint,
    }),
  ),
});
export type Tool = typeof Tool.Type;

export const Prompt = open({
  ...described,
  arguments: optional(Schema.Array(open({ name: Schema.String, description: text, required: hint }))),
});
export type Prompt = typeof Prompt.Type;

export const Resource = open({ ...readable, uri: Schema.String, size: optional(Schema.Number) });
export type Resource = typeof Resource.Type;

export const ResourceTemplate = open({ ...readable, uriTemplate: Schema.String });
export type ResourceTemplate = typeof ResourceTemplate.Type;

const CallRequest = Schema.Struct({ id: Schema.String, tool: Schema.String, args: optional(JsonObject) });
export type CallRequest = typeof CallRequest.Type;

export const CallOutcome = Schema.Union([Schema.Struct({ ok: Schema.Literal(true), result: JsonObject }), Failed]);
export type CallOutcome = typeof CallOutcome.Type;

export const TestOutcome = Schema.Union([
  Schema.Struct({ ok: Schema.Literal(true), toolCount: Schema.Int, toolNames: Strings }),
  Failed,
]);
export type TestOutcome = typeof TestOutcome.Type;

export const Progress = Schema.Struct({
  progress: Schema.Number,
  total: optional(Schema.Number),
  message: optional(Schema.String),
});
export type Progress = typeof Progress.Type;

export const Offerings = Schema.Struct({
  id: Schema.String,
  tools: Schema.Array(Tool).annotate({ description: "All that the server lists, turned off or not." }),
  prompts: Schema.Array(Prompt),
  resources: Schema.Array(Resource),
  resourceTemplates: Schema.Array(ResourceTemplate),
  instructions: optional(Schema.String),
});
export type Offerings = typeof Offerings.Type;

export const LogLine = Schema.Struct({ time: Schema.String, id: Schema.String, text: Schema.String });
export type LogLine = typeof LogLine.Type;

export const catalogueEndpoints = {
  "POST /api/agent/connectors/test": { summary: "Connect and list the tools.", input: ById, output: TestOutcome },
  "POST /api/agent/connectors/call": { summary: "Call a tool.", input: CallRequest, output: CallOutcome },
  "POST /api/agent/connectors/call/stream": {
    summary: "Call a tool: progress lines, then the outcome. Closing the request cancels the call.",
    input: CallRequest,
    output: Schema.Union([Progress, CallOutcome]),
    stream: true,
  },
  "GET /api/agent/connectors/catalogue": {
    summary:
      "What one connector offers. It starts the server only if nothing is remembered, and fails as `test` would.",
    input: ById,
    output: Offerings,
  },
  "GET /api/agent/tools": {
    summary: "The tools that are turned on, of one connector or of all enabled ones.",
    input: Schema.Struct({ id: optional(Schema.String) }),
    output: Schema.Struct({
      tools: Schema.Array(
        Schema.Struct({ connector: Schema.String, name: Schema.String, description: optional(Schema.String) }),
      ),
    }),
  },
  "GET /api/agent/logs": {
    summary: "The latest log lines, oldest first, of one connector or of all.",
    input: Schema.Struct({ id: optional(Schema.String) }),
    output: Schema.Struct({ lines: Schema.Array(LogLine) }),
  },
} as const;
