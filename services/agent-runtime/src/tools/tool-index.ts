import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import type { Tool } from "../contracts/catalogue.ts";
import type { JsonObject } from "../contracts/common.ts";
import { objectOr } from "../protocol/json-rpc.ts";

export type ToolIndex = (query: string) => Tool[];

const FIELD_LENGTH = 2000;
const WORD_LENGTH = 40;

const STOP_WORDS = new Set(
  "a about an and are as at be by for from i in is it me my of on or that the these this to was what which with".split(
    " ",
  ),
);

const SAME_ACTION = [
  "get read retrieve fetch show",
  "create add new make",
  "update edit change modify patch",
  "delete remove",
  "search find",
].map((verbs) => verbs.split(" ").map(stemmer));

function wordsOf(text: string): string[] {
  const whole = text.match(/\p{Script=Han}|[^\P{L}\p{Script=Han}]+|\p{N}+/gu) ?? [];
  return whole.flatMap((word) => {
    const humps = word.split(/(?<=\p{Ll})(?=\p{Lu})/u);
    return humps.length > 1 ? [word, ...humps] : word;
  });
}

function termOf(word: string): string | undefined {
  const lower = word.slice(0, WORD_LENGTH).toLowerCase();
  return STOP_WORDS.has(lower) ? undefined : stemmer(lower);
}

const textOf = (value: unknown): string => (typeof value === "string" ? value : "");

function documentOf({ name, title, description, inputSchema }: Tool, id: number): JsonObject {
  const inputs = Object.entries(inputSchema.properties ?? {});
  const input = inputs.map(([key, schema]) => `${key} ${textOf(objectOr(schema).description)}`).join(" ");
  return { id, name, description: `${textOf(title)} ${textOf(description)}`, input };
}

export function indexTools(tools: readonly Tool[]): ToolIndex {
  const index = new MiniSearch({
    fields: ["name", "description", "input"],
    tokenize: (text) => wordsOf(text.slice(0, FIELD_LENGTH)),
    processTerm: termOf,
    searchOptions: { tokenize: (term) => [term], processTerm: (term) => term, boost: { name: 2, input: 0.4 } },
  });
  index.addAll(tools.map(documentOf));
  return (query) => {
    const terms = new Set(wordsOf(query).flatMap((word) => termOf(word) ?? []));
    const alike = SAME_ACTION.filter((verbs) => verbs.some((verb) => terms.has(verb))).flat();
    const found = index.search(
      { queries: [...new Set([...terms, ...alike])] },
      {
        prefix: (term) => term.length > 3,
        fuzzy: (term) => term.length > 5 && 1,
        boostTerm: (term) => (terms.has(term) ? 1 : 0.5),
      },
    );
    return found.flatMap(({ id }) => tools[id] ?? []);
  };
}
