import { parse } from "smol-toml";
import { isObject } from "../../protocol/json-rpc.ts";

/** A table header or a `key = value`, without the comment after it. */
export interface Statement {
  readonly path: readonly string[];
  /** The table that it stands in; a header's own path. */
  readonly table: readonly string[];
  readonly start: number;
  readonly end: number;
  /** Absent for a header. */
  readonly valueStart?: number;
}

const token = /"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*|\n|[\w.-]+|\S/g;

function keyPath(key: string): string[] {
  const path: string[] = [];
  for (let value: unknown = parse(`${key} = 0`); isObject(value); value = Object.values(value)[0]) {
    path.push(...Object.keys(value));
  }
  return path;
}

/** Where each statement of valid TOML stands, which smol-toml does not tell. */
export function tomlStatements(text: string): Statement[] {
  const statements: Statement[] = [];
  let table: readonly string[] = [];
  let tokens: RegExpExecArray[] = [];
  let depth = 0;
  for (const match of `${text}\n`.matchAll(token)) {
    const [word] = match;
    if (word === "[" || word === "{") depth++;
    if (word === "]" || word === "}") depth--;
    if (word !== "\n" && !word.startsWith("#")) tokens.push(match);
    const [first] = tokens;
    const last = tokens.at(-1);
    if (word !== "\n" || depth > 0 || !first || !last) continue;
    const place = { start: first.index, end: last.index + last[0].length };
    if (first[0] === "[") {
      table = keyPath(text.slice(place.start, place.end).replace(/^\[+|\]+$/g, ""));
      statements.push({ ...place, path: table, table });
    } else {
      const equals = tokens.findIndex(([other]) => other === "=");
      const path = [...table, ...keyPath(text.slice(place.start, tokens[equals]?.index))];
      statements.push({ ...place, path, table, valueStart: tokens[equals + 1]?.index });
    }
    tokens = [];
  }
  return statements;
}
