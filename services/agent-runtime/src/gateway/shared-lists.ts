import type { Tool } from "../contracts/catalogue.ts";

const LISTS_KEPT = 8;

const recent: (readonly Tool[])[] = [];

/** Equal lists become one array, by which their bytes and their search index are kept. */
export function sharedList(tools: readonly Tool[]): readonly Tool[] {
  const same = recent.find((list) => list.length === tools.length && list.every((tool, at) => tool === tools[at]));
  if (!same && recent.unshift(tools) > LISTS_KEPT) recent.pop();
  return same ?? tools;
}
