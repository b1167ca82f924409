import * as Schema from "effect/Schema";
import type { Tool } from "../contracts/catalogue.ts";
import { JsonObject } from "../contracts/common.ts";
import { decode } from "../contracts/decode.ts";
import { HushportError } from "../contracts/errors.ts";
import type { ToolIndex } from "./tool-index.ts";

export type SearchStep = { readonly result: JsonObject } | { readonly call: { name: string; arguments: unknown } };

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

const lookups = new WeakMap<Tools, Lookup>();

function lookupOf(tools: Tools): Lookup {
  const lookup = lookups.get(tools) ?? { byName: new Map(tools.map((tool) => [tool.name, tool])) };
  lookups.set(tools, lookup);
  return lookup;
}

const isReadOnly = (tool: Tool): boolean => tool.annotations?.readOnlyHint === true;
const answer = (value: JsonObject): SearchStep => ({
  result: { content: [{ type: "text", text: JSON.stringify(value) }] },
});

function named(name: string, tools: Tools): Tool {
  const tool = lookupOf(tools).byName.get(name);
  if (tool) return tool;
  throw new HushportError("not-found", "There is no tool of that name. Find one with search_tools.");
}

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

function call(args: unknown, tools: Tools, readOnly: boolean): SearchStep {
  const request = decode(Call, args, { strict: true });
  if (readOnly && !isReadOnly(named(request.name, tools))) {
    throw new HushportError("forbidden", "That tool is not marked read-only. Call it with call_tool.");
  }
  return { call: { name: request.name, arguments: request.arguments ?? {} } };
}

function step(name: string, args: unknown, tools: Tools): SearchStep | Promise<SearchStep> | undefined {
  if (name === "search_tools") return search(decode(Search, args), tools);
  if (name === "call_read_only_tool" || name === "call_tool") return call(args, tools, name !== "call_tool");
  if (name !== "describe_tool") return undefined;
  const tool = named(decode(Named, args).name, tools);
  return answer({ ...tool, readOnly: isReadOnly(tool) });
}

/**
 * Answers a call to one of the four tools, or says which real call it stands for; undefined for any other name.
 * `tools` is what the agent may use, under the names that it sees, and stays the same array until it changes.
 */
export async function stepSearch(name: string, args: unknown, tools: Tools): Promise<SearchStep | undefined> {
  try {
    return await step(name, args ?? {}, tools);
  } catch (error) {
    if (!(error instanceof HushportError)) throw error;
    const misplaced = error.message === "Unknown field";
    const message = misplaced ? "Give only name and arguments: the tool's own input goes in arguments." : error.message;
    return { result: { content: [{ type: "text", text: message }], isError: true } };
  }
}
