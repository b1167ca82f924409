import type { Tool } from "../contracts/catalogue.ts";
import type { JsonObject } from "../contracts/common.ts";

export type SearchStep = { readonly result: JsonObject } | { readonly call: { name: string; arguments: unknown } };

// SEAM (access): signatures are fixed, bodies are to be written.
export const searchModeTools: readonly Tool[] = [];

/**
 * Answers a call to one of the four tools, or says which real call it stands for; undefined for any other name.
 * `tools` is what the agent may use, under the names that it sees, and stays the same array until it changes.
 */
export async function stepSearch(
  _name: string,
  _args: unknown,
  _tools: readonly Tool[],
): Promise<SearchStep | undefined> {
  return undefined;
}
