import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useRef } from "react";

interface VirtualListProps<T> {
  label: string;
  items: readonly T[];
  rowHeight: number;
  keyOf?: (item: T) => string;
  /** Rows may be taller than `rowHeight`, and the list stays at its end as it grows. */
  log?: boolean;
  /** The rows are those of a table whose head stands above the list. */
  table?: boolean;
  children: (item: T) => ReactNode;
}

export function VirtualList<T>(props: VirtualListProps<T>): ReactNode {
  const { items, keyOf, log, table } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const atEnd = useRef(true);
  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => props.rowHeight,
    overscan: 6,
    useFlushSync: false,
  });
  const height = rows.getTotalSize();
  useEffect(() => {
    if (log && atEnd.current) scroller.current?.scrollTo({ top: height });
  }, [log, height]);

  return (
    // biome-ignore lint/a11y/useAriaPropsSupportedByRole: both roles take a label
    <div
      ref={scroller}
      role={table ? "rowgroup" : "list"}
      aria-label={props.label}
      tabIndex={0}
      className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2"
      onScroll={({ currentTarget: box }) => {
        atEnd.current = box.scrollHeight - box.scrollTop - box.clientHeight < 3 * props.rowHeight;
      }}
    >
      <div style={{ height }} />
      {rows.getVirtualItems().map(({ index, start, size }) => {
        const item = items[index] as T;
        const place = table
          ? { role: "row", "aria-rowindex": index + 2 }
          : { role: "listitem", "aria-posinset": index + 1, "aria-setsize": items.length };
        return (
          <div
            key={keyOf?.(item) ?? index}
            {...place}
            ref={log ? rows.measureElement : undefined}
            data-index={index}
            className="absolute inset-x-0"
            style={{ top: start, height: log ? undefined : size }}
          >
            {props.children(item)}
          </div>
        );
      })}
    </div>
  );
}
