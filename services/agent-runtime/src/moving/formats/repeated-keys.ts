import { visit } from "jsonc-parser";
import type { FoundEntry } from "./find-entries.ts";

/** Servers, or maps of them, that a JSON text names twice. A parser keeps only the later one. */
export function repeatedKeys(text: string, found: readonly FoundEntry[]): { name: string; line: number }[] {
  if (!/^\s*[{/]/.test(text)) return [];
  const watched = new Set(found.flatMap(({ path }) => [path, path.slice(0, -1)].map((steps) => JSON.stringify(steps))));
  const repeated: { name: string; line: number }[] = [];
  const open: Map<string, number>[] = [];
  visit(text, {
    onObjectBegin: () => void open.push(new Map()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty: (name, _offset, _length, line, _column, pathOf) => {
      const earlier = open.at(-1)?.get(name);
      if (earlier && watched.has(JSON.stringify([...pathOf(), name]))) repeated.push({ name, line: earlier });
      open.at(-1)?.set(name, line + 1);
    },
  });
  return repeated;
}
