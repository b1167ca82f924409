import type { JsonObject } from "../../contracts/common.ts";
import { HushportError } from "../../contracts/errors.ts";
import { isObject } from "../../protocol/json-rpc.ts";
import { parseConfig, type Syntax } from "../formats/parse-config.ts";
import { editJson } from "./edit-json.ts";
import { editToml } from "./edit-toml.ts";
import { type Change, changedValue } from "./splice.ts";

/** One entry before and after. `undefined` is an entry that is not there. */
export interface EntryEdit {
  readonly path: readonly string[];
  readonly before?: unknown;
  readonly after?: unknown;
}

/** Deep equality that ignores prototypes and the order of keys. */
export function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return Object.is(a, b);
  const others = new Map(Object.entries(b));
  const members = Object.entries(a);
  const isAlike = Array.isArray(a) === Array.isArray(b) && members.length === others.size;
  return isAlike && members.every(([key, value]) => isSame(value, others.get(key)));
}

function changesOf({ path, before, after }: EntryEdit): Change[] {
  if (!isObject(before) || !isObject(after)) return [{ path, value: after }];
  return [...new Set([...Object.keys(after), ...Object.keys(before)])]
    .filter((key) => !isSame(before[key], after[key]))
    .map((key) => ({ path: [...path, key], value: after[key] }));
}

const withoutEmpty = (root: unknown): unknown =>
  Object.fromEntries(Object.entries(root ?? {}).filter(([, value]) => !isSame(value, {})));

/** The text with only those entries changed. It is parsed again, and refused unless it holds just what was meant. */
export function editConfig(text: string, root: JsonObject, syntax: Syntax, edits: readonly EntryEdit[]): string {
  const changes = edits.flatMap(changesOf);
  if (changes.length === 0) return text;
  try {
    const edited = syntax === "toml" ? editToml(text, changes) : editJson(text, changes);
    if (isSame(withoutEmpty(parseConfig(edited, syntax, "")), withoutEmpty(changedValue(root, changes)))) return edited;
  } catch {}
  throw new HushportError(
    "invalid-input",
    "The config is laid out in a way that Hushport cannot edit safely, so it was left alone. Add the entry by hand: see docs/agents.md.",
  );
}
