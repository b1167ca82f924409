import type { Location } from "@hushport/agent-runtime/connector-contract";

type Pair = [key: string, value: string];

const assignment =
  /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:(?:"((?:\\.|[^"\\])*)"|'([^']*)')[ \t]*(?:#.*)?|(.*))$/gm;
const header = /^[ \t]*([\w.-]+)[ \t]*[:=](.*)$/gm;
const escapes: Record<string, string> = { "\\n": "\n", "\\r": "\r", '\\"': '"' };

function variable([, key = "", double, single, bare = ""]: RegExpMatchArray): Pair {
  const unescaped = double?.replace(/\\./g, (found) => escapes[found] ?? found);
  return [key, unescaped ?? single ?? bare.replace(/(^#[ \t]|[ \t]#).*/, "").trim()];
}

/** Reads a `.env` block, or `Name: value` lines for headers. `unread` counts the lines that are neither. */
export function parsePastedValues(location: Location, pasted: string): { pairs: Pair[]; unread: number } {
  const text = pasted.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const pattern = location === "env" ? assignment : header;
  const pairs = [...text.matchAll(pattern)].map(
    (match): Pair => (location === "env" ? variable(match) : [match[1] ?? "", match[2]?.trim() ?? ""]),
  );
  const unread = text.replace(pattern, "").match(/^[ \t]*[^\s#]/gm)?.length ?? 0;
  return { pairs, unread };
}
