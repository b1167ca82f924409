import { type ParseEntry, parse } from "shell-quote";
import { HushportError } from "../../contracts/errors.ts";

function shellWords(line: string): ParseEntry[] {
  const joined = line.replace(/\\\r?\n/g, " ");
  const hasWindowsPath = /(^|[\s"=])[a-z]:\\/i.test(joined);
  try {
    return parse(joined, (name) => (name ? `\${${name}}` : "$"), { escape: hasWindowsPath ? "^" : "\\" });
  } catch {
    throw new HushportError("invalid-input", "The command has a ${ that is empty or not closed.");
  }
}

/** Cuts a command line as a shell would. Leading `KEY=value` words are its variables. */
export function splitCommandLine(line: string): { words: string[]; env: Record<string, string> } {
  const all = shellWords(line).flatMap((word) => {
    if (typeof word === "string") return [word];
    if ("comment" in word) return [];
    if (word.op === "glob") return [word.pattern];
    throw new HushportError("invalid-input", `Put the ${word.op} in quotes: the command is not run by a shell.`);
  });
  const start = all.findIndex((word) => !/^\w+=/.test(word));
  const assignments = start === -1 ? all : all.slice(0, start);
  const env = Object.fromEntries(assignments.map((word) => word.split(/=(.*)/s, 2)));
  return { words: all.slice(assignments.length), env };
}
