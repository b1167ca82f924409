import type { ConnectorInput } from "../connector-contract.ts";
import type { JsonObject } from "../contracts/common.ts";
import { asHushportError } from "../contracts/errors.ts";
import { splitCommandLine } from "./formats/command-line.ts";
import { draftOf } from "./formats/draft.ts";
import { findEntries } from "./formats/find-entries.ts";
import { ownEntry } from "./formats/own-entry.ts";
import { parseSnippet } from "./formats/parse-config.ts";
import type { Surroundings } from "./formats/variables.ts";

const nothing = (): undefined => undefined;
const nowhere: Surroundings = { windows: false, variable: nothing, file: nothing, envFile: nothing };
const looksLikeConfig = /^([{[]|\/[/*]|#|```|"[^"\n]*"\s*:|[\w.-]+[ \t]+=)/;

function entryFromLine(line: string): JsonObject {
  if (/^https?:\/\/\S+$/i.test(line)) return { url: line };
  const { words, env } = splitCommandLine(line.replace(/^\$ /, ""));
  return { command: words, env };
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
