/** Sets the value at a path. `undefined` removes it. */
export interface Change {
  readonly path: readonly string[];
  readonly value: unknown;
}

export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export const insertion = (at: number, text: string): Splice => ({ start: at, end: at, text });

export const lineEnding = (text: string): string => /\r?\n/.exec(text)?.[0] ?? "\n";

export const lineStart = (text: string, offset: number): number =>
  offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;

/** Moves back over spaces and tabs. */
export function beforeBlanks(text: string, offset: number): number {
  let start = offset;
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  return start;
}

export const startsLine = (text: string, offset: number): boolean =>
  (text[beforeBlanks(text, offset) - 1] ?? "\n") === "\n";

const restOfLine = /[ \t]*(\r?\n|$)?/y;

/** Removes a stretch, and its line with it when nothing else stands there. */
export function removal(text: string, start: number, end: number): Splice {
  restOfLine.lastIndex = end;
  const [rest = "", lineEnd] = restOfLine.exec(text) ?? [];
  if (!startsLine(text, start)) return { start: beforeBlanks(text, start), end, text: "" };
  return { start: lineEnd === undefined ? start : beforeBlanks(text, start), end: end + rest.length, text: "" };
}

export function applySplices(text: string, splices: readonly Splice[]): string {
  const pieces: string[] = [];
  let position = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    pieces.push(text.slice(position, Math.max(position, splice.start)), splice.text);
    position = Math.max(position, splice.end);
  }
  return pieces.join("") + text.slice(position);
}

export function byFirstKey(changes: readonly Change[]): Map<string, Change[]> {
  const groups = new Map<string, Change[]>();
  for (const { path, value } of changes) {
    const [key = "", ...rest] = path;
    const group = groups.get(key) ?? [];
    group.push({ path: rest, value });
    groups.set(key, group);
  }
  return groups;
}

/** A copy of the value with the changes made. */
export function changedValue(value: unknown, changes: readonly Change[]): unknown {
  const whole = changes.find((change) => change.path.length === 0);
  if (whole) return whole.value;
  const members = new Map(Object.entries(value ?? {}));
  for (const [key, group] of byFirstKey(changes)) {
    const next = changedValue(members.get(key), group);
    if (next === undefined) members.delete(key);
    else members.set(key, next);
  }
  return members.size === 0 && value === undefined ? undefined : Object.fromEntries(members);
}
