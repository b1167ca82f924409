import { type Node, parseTree } from "jsonc-parser";
import { isObject } from "../../protocol/json-rpc.ts";
import {
  applySplices,
  beforeBlanks,
  byFirstKey,
  type Change,
  changedValue,
  insertion,
  lineEnding,
  lineStart,
  removal,
  type Splice,
  startsLine,
} from "./splice.ts";

interface Source {
  readonly text: string;
  readonly newline: string;
  readonly step: string;
}

const endOf = (node: Node): number => node.offset + node.length;
const keyOf = (member: Node): unknown => member.children?.[0]?.value;
const upToComma = /(?:\s|\/\/[^\r\n]*(?![^\r\n])|\/\*(?:(?!\*\/)[\s\S])*\*\/)*,/y;

function commaAfter({ text }: Source, member: Node): number | undefined {
  upToComma.lastIndex = endOf(member);
  return upToComma.test(text) ? upToComma.lastIndex - 1 : undefined;
}

const indentAt = ({ text }: Source, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";

/** Without an indent, on one line. */
function render(source: Source, value: unknown, indent?: string): string {
  if (Array.isArray(value)) return `[${value.map((item) => render(source, item)).join(", ")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const inner = indent === undefined ? undefined : indent + source.step;
  const members = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}: ${render(source, item, inner)}`);
  if (members.length === 0) return "{}";
  if (indent === undefined) return `{ ${members.join(", ")} }`;
  return `{${members.map((member) => source.newline + inner + member).join(",")}${source.newline}${indent}}`;
}

function removeMember(source: Source, member: Node): Splice[] {
  const comma = commaAfter(source, member);
  if (comma === undefined) return [removal(source.text, member.offset, endOf(member))];
  if (comma === endOf(member)) return [removal(source.text, member.offset, comma + 1)];
  return [removal(source.text, member.offset, endOf(member)), removal(source.text, comma, comma + 1)];
}

function addMembers(source: Source, object: Node, added: readonly [string, unknown][], trailing: string): Splice {
  const { text, newline, step } = source;
  const close = endOf(object) - 1;
  const [first] = object.children ?? [];
  const member = ([key, value]: [string, unknown], indent?: string): string =>
    `${JSON.stringify(key)}: ${render(source, value, indent)}`;
  if (first && !startsLine(text, close)) {
    return insertion(beforeBlanks(text, close), ` ${added.map((item) => member(item)).join(", ")}${trailing}`);
  }
  const outer = indentAt(source, object.offset);
  const indent = first && startsLine(text, first.offset) ? indentAt(source, first.offset) : outer + step;
  const lines = added.map((item) => indent + member(item, indent)).join(`,${newline}`) + trailing + newline;
  if (startsLine(text, close)) return insertion(beforeBlanks(text, close), lines);
  return insertion(close, newline + lines + outer);
}

function editObject(source: Source, object: Node, changes: readonly Change[]): Splice[] {
  const members = object.children ?? [];
  const lastByKey = new Map(members.map((member) => [keyOf(member), member]));
  const goneKeys = new Set<unknown>();
  const added: [string, unknown][] = [];
  const splices: Splice[] = [];
  for (const [key, group] of byFirstKey(changes)) {
    const member = lastByKey.get(key);
    const node = member?.children?.[1];
    if (node?.type === "object" && group.every((change) => change.path.length > 0)) {
      splices.push(...editObject(source, node, group));
      continue;
    }
    const value = changedValue(undefined, group);
    if (!member || !node) {
      if (value !== undefined) added.push([key, value]);
    } else if (value === undefined) goneKeys.add(key);
    else {
      const indent = startsLine(source.text, member.offset) ? indentAt(source, member.offset) : undefined;
      splices.push({ start: node.offset, end: endOf(node), text: render(source, value, indent) });
    }
  }
  const removed = new Set(members.filter((member) => goneKeys.has(keyOf(member))));
  const last = members.at(-1);
  const trailing = last && commaAfter(source, last) !== undefined ? "," : "";
  const lastKept = members.findLast((member) => !removed.has(member));
  const comma = lastKept && commaAfter(source, lastKept);
  if (lastKept && comma === undefined && added.length > 0) splices.push(insertion(endOf(lastKept), ","));
  if (comma !== undefined && added.length === 0 && !trailing) splices.push({ start: comma, end: comma + 1, text: "" });
  const additions = added.length > 0 ? [addMembers(source, object, added, trailing)] : [];
  return [...splices, ...[...removed].flatMap((member) => removeMember(source, member)), ...additions];
}

// jsonc-parser's own `modify` reformats neighbouring lines and drops their comments.
export function editJson(text: string, changes: readonly Change[]): string {
  const newline = lineEnding(text);
  const root = parseTree(text, [], { allowTrailingComma: true });
  if (!root) return editJson(`${text}${/[^\n]$/.test(text) ? newline : ""}{}${newline}`, changes);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  return applySplices(text, editObject({ text, newline, step }, root, changes));
}
