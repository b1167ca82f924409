// biome-ignore-all lint/a11y/useSemanticElements: the rows of a table element cannot be placed one by one
// biome-ignore-all lint/a11y/useFocusableInteractive: the table is read, not operated
import type { ActivityEntry } from "@hushport/agent-runtime/contracts/activity";
import type { ReactNode } from "react";
import { Dot, type Tone } from "@/components/notice";
import { VirtualList } from "@/components/virtual-list";
import { duration, moment } from "@/lib/format";

export const outcomes: Record<ActivityEntry["outcome"], { label: string; tone: Tone }> = {
  ok: { label: "OK", tone: "good" },
  error: { label: "Error", tone: "bad" },
  denied: { label: "Denied", tone: "warn" },
  cancelled: { label: "Cancelled", tone: "neutral" },
};

const grid = "grid grid-cols-[7.25rem_2fr_2fr_3fr_4rem_6rem] items-center gap-x-4 px-5 *:truncate";

const columns: { head: string; className?: string; cell: (entry: ActivityEntry) => ReactNode }[] = [
  { head: "Time", className: "text-soft tabular-nums", cell: ({ time }) => moment(time) },
  { head: "Agent", cell: ({ agent }) => agent },
  { head: "Connector", cell: ({ connector }) => connector },
  { head: "Tool", className: "font-medium", cell: ({ tool }) => tool },
  { head: "Duration", className: "text-right text-soft tabular-nums", cell: ({ durationMs }) => duration(durationMs) },
  {
    head: "Outcome",
    className: "pl-2",
    cell: ({ outcome }) => <Dot tone={outcomes[outcome].tone}>{outcomes[outcome].label}</Dot>,
  },
];

export function CallTable({ entries }: { entries: readonly ActivityEntry[] }): ReactNode {
  return (
    <div role="table" aria-label="Calls" aria-rowcount={entries.length + 1} className="flex min-h-0 flex-1 flex-col">
      <div role="row" aria-rowindex={1} className={`column-heads ${grid}`}>
        {columns.map(({ head, className }) => (
          <span key={head} role="columnheader" className={className}>
            {head}
          </span>
        ))}
      </div>
      <VirtualList table label="Newest first" items={entries} rowHeight={37}>
        {(entry) => (
          <div className={`${grid} h-full border-b hover:bg-sunken`}>
            {columns.map(({ head, className, cell }) => (
              <span key={head} role="cell" className={className}>
                {cell(entry)}
              </span>
            ))}
          </div>
        )}
      </VirtualList>
    </div>
  );
}
