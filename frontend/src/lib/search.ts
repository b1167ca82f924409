import { useDeferredValue, useMemo } from "react";

/** Keeps the items whose text holds every word of the query. `textOf` must be the same function on each render. */
export function useSearch<T>(items: readonly T[], query: string, textOf: (item: T) => string): readonly T[] {
  const settled = useDeferredValue(query);
  const texts = useMemo(() => items.map((item) => textOf(item).toLowerCase()), [items, textOf]);
  return useMemo(() => {
    const words = settled.toLowerCase().split(/\s+/);
    return items.filter((_, index) => words.every((word) => texts[index]?.includes(word)));
  }, [items, texts, settled]);
}
