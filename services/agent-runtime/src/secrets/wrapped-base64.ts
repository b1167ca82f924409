import type { Match } from "./text-search.ts";

/** `base64`, MIME and PEM break their lines at 60 to 76 characters. In JSON text the break is escaped. */
const SHORTEST_LINE = 60;
const fullLine = new RegExp(`[A-Za-z0-9+/]{${SHORTEST_LINE}}`, "y");
const lineBreak = /(?:\r?\n|(?:\\r)?\\n)[ \t]{0,16}/y;

interface Break {
  readonly start: number;
  readonly end: number;
}

function breaksOf(text: string, newline: string, carriageReturn: string): Break[] {
  const breaks: Break[] = [];
  for (let at = text.indexOf(newline, SHORTEST_LINE); at !== -1; at = text.indexOf(newline, at + 1)) {
    const start = text.startsWith(carriageReturn, at - carriageReturn.length) ? at - carriageReturn.length : at;
    fullLine.lastIndex = Math.max(start - SHORTEST_LINE, 0);
    lineBreak.lastIndex = start;
    if (fullLine.test(text) && lineBreak.test(text)) breaks.push({ start, end: lineBreak.lastIndex });
  }
  return breaks;
}

/** Searches the text with its wrapped base64 joined up again. Undefined when it holds none. */
export function findAcrossLines(text: string, findAll: (text: string) => Match[]): Match[] | undefined {
  const breaks = [...breaksOf(text, "\n", "\r"), ...breaksOf(text, "\\n", "\\r")].sort((a, b) => a.start - b.start);
  if (breaks.length === 0) return undefined;
  const lines = [...breaks, { start: text.length }].map(({ start }, index) =>
    text.slice(breaks[index - 1]?.end, start),
  );
  let [passed, removed] = [0, 0];
  return findAll(lines.join("")).map((match) => {
    for (let next = breaks[passed]; next && next.start <= match.start + removed; next = breaks[++passed]) {
      removed += next.end - next.start;
    }
    let end = match.end + removed;
    for (let at = passed, next = breaks[at]; next && next.start < end; next = breaks[++at])
      end += next.end - next.start;
    return { start: match.start + removed, end, text: match.text };
  });
}
