import type * as Schema from "effect/Schema";
import {
  type Document,
  type ErrorCode,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  type Tags,
  visit,
} from "yaml";
import { decode } from "../contracts/decode.ts";
import { limits } from "../contracts/limits.ts";
import type { Refuse } from "./file-text.ts";

export interface YamlDocument<T> {
  readonly value: T;
  readonly tree: Document;
  /** Fails, naming the line of what is at `path`. */
  reject(path: readonly PropertyKey[], reason: string): never;
}

const QUOTE_ADVICE = "Check the indentation, and put quotes round a value with special characters";

const syntaxAdvice: Partial<Record<ErrorCode, string>> = {
  MULTIPLE_DOCS: "A second YAML document starts here. Keep one",
  TAB_AS_INDENT: "Indent with spaces, not tabs",
  RESOURCE_EXHAUSTION: "It is nested too deeply",
  BAD_SCALAR_START: "It starts with a reserved character. Take out a Markdown fence, or put quotes round the value",
};

const inYamlTerms = (reason: string): string =>
  reason
    .replace(/^Expected string.*/, "Expected text. Put the value in quotes")
    .replace(/^Expected object.*/, "Expected `key: value` lines below it, with a plain space after each colon")
    .replace(/^Expected array.*/, "Expected a list, with - before each item");

// Neither file has a numeric field, so 007 and 1e3 stay as they were typed.
const withoutNumbers = (tags: Tags): Tags =>
  tags.filter((tag) => typeof tag === "string" || !/:(int|float)$/.test(tag.tag));

function offsetOf(node: unknown, [step, ...rest]: readonly PropertyKey[]): number | undefined {
  const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
  const item = isSeq(node) && typeof step === "number" ? node.items[step] : undefined;
  const start = pair?.key ?? item;
  return isNode(start) ? (offsetOf(pair?.value ?? item, rest) ?? start.range?.[0]) : undefined;
}

// The library's own check for duplicates takes quadratic time, and its error for an alias has no place.
function findFlaw(tree: Document): { offset: number; reason: string } | undefined {
  const anchors = new Set<string>();
  let flaw: { offset: number; reason: string } | undefined;
  visit(tree, {
    Alias(_key, { source, range }) {
      if (!anchors.has(source))
        flaw ??= { offset: range?.[0] ?? 0, reason: "Put quotes round a value that starts with *" };
    },
    Value(_key, node) {
      if (node.anchor) anchors.add(node.anchor);
      const seen = new Set<unknown>();
      for (const key of isMap(node) ? node.items.map(({ key }) => key).filter(isScalar) : []) {
        if (seen.has(key.value)) flaw ??= { offset: key.range?.[0] ?? 0, reason: "Duplicate key. Keep one" };
        seen.add(key.value);
      }
    },
  });
  return flaw;
}

/** The library's messages quote the text, so only its codes and places are passed on. */
export function parseYaml<T>(text: string, schema: Schema.Codec<T, unknown>, refuse: Refuse): YamlDocument<T> {
  const lineCounter = new LineCounter();
  const refuseAt = (offset: number, reason: string) => refuse(reason, lineCounter.linePos(offset).line || 1);
  const options = { lineCounter, customTags: withoutNumbers, stringKeys: true, uniqueKeys: false, prettyErrors: false };
  // YAML counts a lone CR as a line break. The library does not, and would read the file as one comment.
  const tree = parseDocument(text.replaceAll(/\r\n?/g, "\n"), options);

  const [error] = [...tree.errors, ...tree.warnings];
  if (error)
    throw refuseAt(error.pos[0], syntaxAdvice[error.code] ?? `Not valid YAML (${error.code}). ${QUOTE_ADVICE}`);

  const plainValue = (): unknown => {
    let flaw: ReturnType<typeof findFlaw>;
    try {
      flaw = findFlaw(tree);
      if (!flaw) return tree.toJS({ maxAliasCount: limits.connectors }) ?? {};
    } catch {}
    throw flaw ? refuseAt(flaw.offset, flaw.reason) : refuse("It has too many aliases or is nested too deeply");
  };
  const refusePath = (path: readonly PropertyKey[], reason: string) =>
    refuseAt(offsetOf(tree.contents, path) ?? tree.contents?.range[0] ?? 0, reason);

  const value = decode(schema, plainValue(), {
    strict: true,
    onMismatch: ({ path, field, reason }) => refusePath(path, `${field && `${field}: `}${inYamlTerms(reason)}`),
  });
  return {
    value,
    tree,
    reject(path, reason) {
      throw refusePath(path, reason);
    },
  };
}
