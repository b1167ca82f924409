import { setImmediate } from "node:timers/promises";
import type { Tool } from "../contracts/catalogue.ts";
import type { JsonObject } from "../contracts/common.ts";
import { isObject, objectOr } from "../protocol/json-rpc.ts";

const SCHEMAS_A_TURN = 20;

function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  return isObject(value) ? Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null)) : value;
}

function tidied(item: JsonObject): JsonObject {
  const tidy = Object.entries(objectOr(withoutNulls(item))).map(([name, field]) => {
    const own = name === "_meta" ? field : withoutNulls(field);
    return [name, name === "inputSchema" && isObject(own) ? { type: "object", ...own } : own];
  });
  return Object.fromEntries(tidy);
}

/**
 * Clients refuse a whole list over one item that breaks the specification. Such an item first loses its nulls, then
 * what it can do without; undefined means that it is past mending.
 */
export function repaired<T>(item: unknown, isValid: (item: unknown) => item is T): T | undefined {
  if (isValid(item)) return item;
  const tidy = tidied(objectOr(item));
  const { icons: _icons, execution: _execution, ...plainer } = tidy;
  const { annotations: _annotations, outputSchema: _outputSchema, ...plainest } = plainer;
  return [tidy, plainer, plainest].find((each): each is JsonObject & T => isValid(each));
}

/** The 1.x client compiles every output schema as it lists, with these options, and gives up the list if one fails. */
export async function withUsableOutputSchemas(tools: readonly Tool[], checked: readonly Tool[]): Promise<Tool[]> {
  const usable = new Set(checked.map(({ outputSchema }) => JSON.stringify(outputSchema)));
  const kept: Tool[] = [];
  for (const tool of tools) {
    const { outputSchema, ...rest } = tool;
    const text = JSON.stringify(outputSchema);
    if (outputSchema && !usable.has(text)) {
      if (usable.size % SCHEMAS_A_TURN === 0) await setImmediate();
      if ((await import("./schema-check.ts")).compiles(outputSchema)) usable.add(text);
    }
    kept.push(!outputSchema || usable.has(text) ? tool : rest);
  }
  return kept;
}
