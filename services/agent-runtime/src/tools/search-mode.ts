import * as Schema from "effect/Schema";
import type { Tool } from "../contracts/catalogue.ts";
import { JsonObject } from "../contracts/common.ts";
import { decode, type Mismatch } from "../contracts/decode.ts";
import { HushportError } from "../contracts/errors.ts";
import { oncePer } from "../contracts/once-per.ts";
import type { ToolIndex } from "./tool-index.ts";

export type SearchStep =
  | { readonly result: JsonObject }
  | {
      readonly call: { name: string; arguments: unknown };
      /** Must pass for the tool as the connection that will get the call lists it. */
      readonly check?: (tool: Tool) => void;
    };

type Tools = readonly Tool[];

const DEFAULT_RESULTS = 8;
const SUMMARY_LENGTH = 240;

const Search = Schema.Struct({
  query: Schema.String.check(Schema.isMaxLength(1000)),
  limit: Schema.optionalKey(Schema.Int.check(Schema.isBetween({ minimum: 1, maximum: 100 }))),
});
const Named = Schema.Struct({ name: Schema.String });
const Call = Schema.Struct({ name: Schema.String, arguments: Schema.optionalKey(JsonObject) });

const text = { type: "string" };
const callProperties = { name: text, arguments: { type: "object" } };

function offer(name: string, description: string, properties: JsonObject, readOnly: boolean): Tool {
  const inputSchema = { type: "object", properties, required: Object.keys(properties).slice(0, 1) } as const;
  return { name, description, inputSchema, ...(readOnly && { annotations: { readOnlyHint: true } }) };
}

export const searchModeTools: Tools = [
  offer("search_tools", "Find tools by keywords. Start here.", { query: text, limit: { type: "integer" } }, true),
  offer("describe_tool", "Get a found tool's input schema.", { name: text }, true),
  offer("call_read_only_tool", "Call a found tool marked readOnly.", callProperties, true),
  offer("call_tool", "Call any other found tool.", callProperties, false),
];

interface Lookup {
  readonly byName: ReadonlyMap<string, Tool>;
  index?: Promise<ToolIndex>;
}

const lookupOf = oncePer((tools: Tools): Lookup => ({ byName: new Map(tools.map((tool) => [tool.name, tool])) }));

const isReadOnly = (tool: Tool): boolean => tool.annotations?.readOnlyHint === true;
const answer = (value: JsonObject): SearchStep => ({
  result: { content: [{ type: "text", text: JSON.stringify(value) }] },
});

function summarise(tool: Tool): JsonObject {
  const full = tool.description ?? "";
  const description = full.length > SUMMARY_LENGTH ? `${full.slice(0, SUMMARY_LENGTH).replace(/\p{Cs}$/u, "")}…` : full;
  return { name: tool.name, description, readOnly: isReadOnly(tool) };
}

async function search({ query, limit = DEFAULT_RESULTS }: typeof Search.Type, tools: Tools): Promise<SearchStep> {
  const lookup = lookupOf(tools);
  lookup.index ??= import("./tool-index.ts").then(({ indexTools }) => indexTools(tools));
  const exact = lookup.byName.get(query.trim());
  const ranked = /[\p{L}\p{N}]/u.test(query) ? (await lookup.index)(query) : tools;
  const found = exact ? [exact, ...ranked.filter((tool) => tool !== exact)] : ranked;
  return answer({ tools: found.slice(0, limit).map(summarise), matched: found.length, searched: tools.length });
}

function requireReadOnly(tool: Tool): void {
  if (isReadOnly(tool)) return;
  throw new HushportError("forbidden", "That tool is not marked read-only. Call it with call_tool.");
}

function callOf(args: unknown): { name: string; arguments: unknown } {
  const onMismatch = ({ field, reason }: Mismatch): HushportError =>
    new HushportError("invalid-input", field ? `${field}: ${reason}` : "Put the tool's own input in arguments.");
  return { arguments: {}, ...decode(Call, args, { strict: true, onMismatch }) };
}

function describe({ name }: typeof Named.Type, tools: Tools): SearchStep {
  const tool = lookupOf(tools).byName.get(name);
  if (!tool) throw new HushportError("not-found", "There is no tool of that name. Find one with search_tools.");
  return answer({ ...tool, readOnly: isReadOnly(tool) });
}

/**
 * Answers a call to one of the four tools, or says which real call it stands for; undefined for any other name.
 * `visible` gives what the agent may use, under the names that it sees, as the same array until it changes.
 */
export async function stepSearch(
  name: string,
  args: unknown,
  visible: () => Promise<Tools>,
): Promise<SearchStep | undefined> {
  try {
    switch (name) {
      case "search_tools":
        return await search(decode(Search, args ?? {}), await visible());
      case "describe_tool":
        return describe(decode(Named, args ?? {}), await visible());
      case "call_read_only_tool":
        return { call: callOf(args ?? {}), check: requireReadOnly };
      case "call_tool":
        return { call: callOf(args ?? {}) };
      default:
        return undefined;
    }
  } catch (error) {
    if (!(error instanceof HushportError)) throw error;
    return { result: { content: [{ type: "text", text: error.message }], isError: true } };
  }
}
