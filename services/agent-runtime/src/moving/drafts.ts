import { type ParseEntry, parse as parseShell } from "shell-quote";
import type { ConnectorInput } from "../connector-contract.ts";
import { asHushportError, HushportError } from "../contracts/errors.ts";
import { draftOf } from "./formats/draft.ts";
import { findEntries } from "./formats/find-entries.ts";
import { ownEntry } from "./formats/own-entry.ts";
import { parseSnippet } from "./formats/parse-config.ts";
import type { Surroundings } from "./formats/variables.ts";

const nothing = (): undefined => undefined;
const nowhere: Surroundings = { windows: false, variable: nothing, file: nothing, envFile: nothing };
const looksLikeConfig = /^([{[]|\/[/*]|#|```|"[^"\n]*"\s*:|[\w.-]+[ \t]+=)/;

function shellWords(line: string): ParseEntry[] {
  const joined = line.replace(/^\$ /, "").replace(/\\\r?\n/g, " ");
  const hasWindowsPath = /(^|[\s"=])[a-z]:\\/i.test(joined);
  try {
    return parseShell(joined, (name) => (name ? `\${${name}}` : "$"), { escape: hasWindowsPath ? "^" : "\\" });
  } catch {
    throw new HushportError("invalid-input", "The command has a ${ that is empty or not closed.");
  }
}

function wordsOf(line: string): string[] {
  return shellWords(line).flatMap((word) => {
    if (typeof word === "string") return [word];
    if ("comment" in word) return [];
    if (word.op === "glob") return [word.pattern];
    throw new HushportError("invalid-input", `Put the ${word.op} in quotes: the command is not run by a shell.`);
  });
}

function entryFromLine(line: string): Record<string, unknown> {
  if (/^https?:\/\/\S+$/i.test(line)) return { url: line };
  const words = wordsOf(line);
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  const env = words.slice(0, start).map((word) => word.split(/=(.*)/s, 2));
  return { command: words[start] ?? "", args: words.slice(start + 1), env: Object.fromEntries(env) };
}

/** Connector drafts from a URL, a command line or a config snippet. It reads nothing else, and runs in a browser. */
export function draftsFromText(pasted: string): { drafts: ConnectorInput[]; problems: string[] } {
  const text = pasted.trim();
  const drafts: ConnectorInput[] = [];
  const problems: string[] = [];
  const attempt = (prefix: string, work: () => void): void => {
    try {
      work();
    } catch (error) {
      problems.push(prefix + asHushportError(error).message);
    }
  };
  if (text === "") return { drafts, problems };
  attempt("", () => {
    const entries = findEntries(
      looksLikeConfig.test(text) ? parseSnippet(pasted.replace(/^\uFEFF/, ""), "the text") : entryFromLine(text),
    );
    const others = entries.filter(({ name, value }) => !ownEntry(name, value));
    if (others.length === 0) problems.push("The text holds no server to add. A server needs a command or a url.");
    for (const entry of others) {
      attempt(entry.name && `${entry.name}: `, () => drafts.push(draftOf(entry, nowhere).input));
    }
  });
  return { drafts, problems };
}
