import { type ParseError, parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import type { JsonObject } from "../../contracts/common.ts";
import { HushportError } from "../../contracts/errors.ts";
import { isObject } from "../../protocol/json-rpc.ts";
import { parseJson } from "../../protocol/parse.ts";

export type Syntax = "json" | "toml";

export const valueAt = (root: unknown, path: readonly string[]): unknown =>
  path.reduce((value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined), root);

export function placeOf(text: string, offset: number): string {
  const lines = text.slice(0, Math.max(0, offset)).split(/\r\n?|\n/);
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

export function unreadable(label: string, place: string | undefined, reason: string): HushportError {
  return new HushportError("invalid-input", `Cannot read ${label}${place ? ` at ${place}` : ""}: ${reason}.`);
}

const invisible = /[^\S \t\r\n]|\u200b/;
const TOO_DEEP = "it is nested too deeply";
const INVISIBLE = "there is an invisible character, such as a no-break space. Retype it";

function tomlFault(text: string, { line, column, message }: TomlError): string {
  if (message.split("\n", 1)[0]?.includes("excessively nested")) return TOO_DEEP;
  const found =
    text
      .split("\n", line)
      .at(-1)
      ?.slice(column - 1) ?? "";
  if (/\r[^\n]/.test(found)) return "its lines must end with LF or CRLF";
  return invisible.test(found) ? INVISIBLE : "it is not valid TOML";
}

function jsonFault(text: string, offset: number): string {
  const found = text.charAt(offset);
  if (/[“”„‘’']/.test(found)) return 'JSON needs straight double quotes (")';
  if (invisible.test(found)) return INVISIBLE;
  return "it is not valid JSON. Check the commas, quotes and brackets there, and write each backslash twice";
}

function readJson(text: string, label: string, bare = false): unknown {
  const source = bare ? `{${text}\n}` : text;
  try {
    return parseJson(source);
  } catch (error) {
    if (error instanceof HushportError) throw unreadable(label, undefined, TOO_DEEP);
    const errors: ParseError[] = [];
    const value: unknown = parseJsonc(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (!errors[0]) return value ?? {};
    const offset = Math.min(errors[0].offset - Number(bare), text.length);
    throw unreadable(label, placeOf(text, offset), jsonFault(text, offset));
  }
}

function readRoot(label: string, read: () => unknown): JsonObject {
  try {
    const root = read();
    if (isObject(root)) return root;
    throw unreadable(label, "line 1, column 1", "it should hold an object with servers in it");
  } catch (error) {
    if (error instanceof HushportError) throw error;
    throw unreadable(label, undefined, TOO_DEEP);
  }
}

function readToml(text: string, label: string): unknown {
  try {
    return parseToml(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw unreadable(label, `line ${error.line}, column ${error.column}`, tomlFault(text, error));
  }
}

/** An agent's own file, whose syntax is known. */
export function parseConfig(text: string, syntax: Syntax, label: string): JsonObject {
  return readRoot(label, () => (syntax === "toml" ? readToml(text, label) : readJson(text, label)));
}

const comments = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|#.*|(\S)/g;

function opening(text: string): string {
  for (const match of text.matchAll(comments)) if (match[1]) return text.slice(match.index, match.index + 500);
  return "";
}

/** Anything that a person may hand over: either syntax, a fragment without its outer braces, a Markdown code block. */
export function parseSnippet(snippet: string, label: string): JsonObject {
  const text = snippet.replace(/^[ \t]*```[\w-]*[ \t]*$/gm, "");
  const start = opening(text);
  if (start === "") return {};
  if (/^(\[\[?\s*([\w-]|["'][^\n]*\]\s*$)|([\w.-]+|"[^"\n]*")[ \t]*=)/m.exec(start)?.index === 0) {
    return readRoot(label, () => readToml(text, label));
  }
  const bare = start.startsWith('"');
  return readRoot(label, () => readJson(bare ? text : text.trimEnd().replace(/,$/, ""), label, bare));
}
