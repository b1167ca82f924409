import MiniSearch from "minisearch";
import type { Tool } from "../contracts/catalogue.ts";

export type ToolIndex = (query: string) => Tool[];

const words = (text: string): string[] => text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").match(/[\p{L}\p{N}]+/gu) ?? [];

export function indexTools(tools: readonly Tool[]): ToolIndex {
  const index = new MiniSearch({ fields: ["name", "description"], tokenize: words });
  index.addAll(tools.map(({ name, description }, id) => ({ id, name, description })));
  return (query) => index.search(query).flatMap(({ id }) => tools[id] ?? []);
}
