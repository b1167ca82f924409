import { HushportError } from "../contracts/errors.ts";

export interface Pattern {
  readonly matchesConnector: (id: string) => boolean;
  readonly matchesTool: (name: string) => boolean;
  readonly coversWhole: boolean;
}

const wellFormed = /^[a-z0-9_*-]{1,128}(\.\P{Cc}{1,512})?$/u;

/** Takes the leftmost place for each piece between stars, so it never backtracks. */
function compileGlob(glob: string): (text: string) => boolean {
  const [head = "", ...middle] = glob.split("*");
  const tail = middle.pop();
  if (tail === undefined) return (text) => text === head;
  return (text) => {
    if (!text.startsWith(head)) return false;
    let position = head.length;
    for (const piece of middle) {
      const found = text.indexOf(piece, position);
      if (found === -1) return false;
      position = found + piece.length;
    }
    return text.length - tail.length >= position && text.endsWith(tail);
  };
}

export function compilePattern(pattern: string): Pattern {
  const dot = pattern.indexOf(".");
  const [connector, tool] = dot === -1 ? [pattern, "*"] : [pattern.slice(0, dot), pattern.slice(dot + 1)];
  return {
    matchesConnector: compileGlob(connector),
    matchesTool: compileGlob(tool),
    coversWhole: /^\*+$/.test(tool),
  };
}

export const isPattern = (text: string): boolean =>
  wellFormed.test(text) && !text.includes(",") && text === text.trim();

export const PATTERN_FORMS = "Write ID or ID.TOOL, with the id in lower case and * for any text, one to a pattern";

export function checkPatterns(patterns: readonly string[]): readonly string[] {
  const bad = patterns.findIndex((pattern) => !isPattern(pattern));
  if (bad === -1) return [...new Set(patterns)];
  throw new HushportError("invalid-input", `Pattern ${bad + 1} is not valid. ${PATTERN_FORMS}.`, "allow");
}
