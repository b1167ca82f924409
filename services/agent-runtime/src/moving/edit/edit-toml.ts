import { stringify } from "smol-toml";
import { isObject } from "../../protocol/json-rpc.ts";
import { parseConfig, valueAt } from "../formats/parse-config.ts";
import {
  applySplices,
  byFirstKey,
  type Change,
  changedValue,
  insertion,
  lineEnding,
  lineStart,
  removal,
  type Splice,
} from "./splice.ts";
import { type Statement, tomlStatements } from "./toml-statements.ts";

const renderKey = (path: readonly string[]): string =>
  path.map((key) => (/^[\w-]+$/.test(key) ? key : render(key))).join(".");

const assignments = (table: object): string[] =>
  Object.entries(table).map(([key, value]) => `${renderKey([key])} = ${render(value)}`);

function render(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(render).join(", ")}]`;
  if (isObject(value) && !(value instanceof Date)) return `{ ${assignments(value).join(", ")} }`;
  return stringify({ v: value }).slice("v = ".length).trimEnd();
}

class TomlEditor {
  readonly splices: Splice[] = [];
  readonly newTables: string[] = [];
  readonly #newline: string;
  readonly #root: unknown;

  constructor(private readonly text: string) {
    this.#newline = lineEnding(text);
    this.#root = parseConfig(text, "toml", "the config");
  }

  /** `within` holds the statements at or below `path`, and the changes are relative to it. */
  edit(path: readonly string[], within: readonly Statement[], changes: readonly Change[]): void {
    const statementsByKey = new Map<string | undefined, Statement[]>();
    for (const statement of within) {
      const key = statement.path[path.length];
      statementsByKey
        .set(key, statementsByKey.get(key) ?? [])
        .get(key)
        ?.push(statement);
    }
    const anchor = within.findLast(({ table }) => table.length <= path.length);
    for (const [key, group] of byFirstKey(changes)) {
      const member = [...path, key];
      const statements = statementsByKey.get(key) ?? [];
      const [first] = statements;
      const isAssigned = first?.valueStart !== undefined && first.path.length === member.length;
      const isPartial = group.every((change) => change.path.length > 0);
      if (isPartial && !isAssigned && (first || path.length === 0)) {
        this.edit(member, statements, group);
        continue;
      }
      const value = changedValue(valueAt(this.#root, member), group);
      if (isAssigned && value !== undefined) {
        this.splices.push({ start: first.valueStart, end: first.end, text: render(value) });
        continue;
      }
      for (const statement of statements) this.#remove(statement);
      if (value !== undefined) this.#add(member, value, anchor);
    }
  }

  #remove({ start, end, valueStart }: Statement): void {
    const splice = removal(this.text, start, end);
    const followsBlankLine = valueStart === undefined && this.text.endsWith(`\n${this.#newline}`, splice.start);
    this.splices.push(followsBlankLine ? { ...splice, start: splice.start - this.#newline.length } : splice);
  }

  #add(path: readonly string[], value: unknown, anchor: Statement | undefined): void {
    if (isObject(value) && (path.length <= 2 || !anchor)) {
      this.newTables.push([`[${renderKey(path)}]`, ...assignments(value), ""].join(this.#newline));
      return;
    }
    if (!anchor) throw new RangeError("No table to add to");
    const indent = this.text.slice(lineStart(this.text, anchor.start), anchor.start);
    const line = `${indent}${renderKey(path.slice(anchor.table.length))} = ${render(value)}${this.#newline}`;
    this.splices.push(insertion(this.text.indexOf("\n", anchor.end) + 1, line));
  }
}

export function editToml(text: string, changes: readonly Change[]): string {
  const newline = lineEnding(text);
  if (/[^\n]$/.test(text)) return editToml(text + newline, changes).replace(/\r?\n$/, "");
  const editor = new TomlEditor(text);
  editor.edit([], tomlStatements(text), changes);
  return [applySplices(text, editor.splices), ...editor.newTables].filter(Boolean).join(newline);
}
