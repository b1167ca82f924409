import { hash } from "node:crypto";
import type { Tool } from "../contracts/catalogue.ts";
import { showEveryInvisible } from "../contracts/invisible.ts";
import type { ToolChange } from "../contracts/tool-review.ts";

const MAX_DIFFERING_LINES = 1000;

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** What a model reads of a tool, and what approvals go by, as JSON that does not depend on key order. */
export function definitionOf({ title, description, inputSchema, outputSchema, annotations }: Tool): string {
  return JSON.stringify({ title, description, inputSchema, outputSchema, annotations }, withSortedKeys);
}

export const digestOf = (tool: string, definition: string): string =>
  hash("sha256", JSON.stringify([tool, definition])).slice(0, 24);

function linesOf(definition = "{}"): string[] {
  return Object.entries(JSON.parse(definition)).flatMap(([field, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
    return [`${field}:`, ...text.split("\n").map((line) => `  ${showEveryInvisible(line)}`)];
  });
}

export async function diffDefinitions(before: string | undefined, after: string): Promise<ToolChange["diff"]> {
  const { diffArrays } = await import("diff");
  const [old, next] = [linesOf(before), linesOf(after)];
  const parts = diffArrays(old, next, { maxEditLength: MAX_DIFFERING_LINES }) ?? [
    { value: old, added: false, removed: true },
    { value: next, added: true, removed: false },
  ];
  return parts.flatMap(({ value, added, removed }) => {
    const change = added ? "added" : removed ? "removed" : "same";
    return value.map((text) => ({ change, text }) as const);
  });
}
