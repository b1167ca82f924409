import type { ActivityEntry } from "@hushport/agent-runtime/contracts/activity";
import { memo, type ReactNode } from "react";
import { count, duration, moment, number } from "@/lib/format";
import { type Bucket, bucketsOf, summarise } from "./summary";

interface ChartProps {
  title: string;
  figure: string;
  aside: string;
  colour: string;
  buckets: readonly Bucket[];
  measure: (bucket: Bucket) => number;
  describe: (value: number) => string;
}

function Chart({ title, figure, aside, colour, buckets, measure, describe }: ChartProps): ReactNode {
  const peak = Math.max(...buckets.map(measure));
  return (
    <section aria-label={title} className="min-w-0 px-5 pt-3.5 pb-2.5">
      <h2 className="font-medium text-soft text-xs">{title}</h2>
      <p className="flex items-baseline gap-2 whitespace-nowrap">
        <span className="font-semibold text-xl tabular-nums tracking-tight">{figure}</span>
        <span className="truncate text-soft text-xs">{aside}</span>
      </p>
      <div
        role="img"
        aria-label={`${title} over time, with a peak of ${describe(peak)}`}
        className="mt-2 flex h-14 border-b border-edge"
      >
        {buckets.map((bucket) => (
          <div
            key={bucket.start}
            title={`${moment(bucket.start)}: ${describe(measure(bucket))}`}
            className="flex flex-1 items-end pr-px hover:bg-wash"
          >
            {measure(bucket) > 0 && (
              <div
                className={`min-h-0.5 w-full rounded-t-[1.5px] ${colour}`}
                style={{ height: `${(100 * measure(bucket)) / peak}%` }}
              />
            )}
          </div>
        ))}
      </div>
      <div aria-hidden className="flex justify-between pt-0.5 text-[11px] text-soft tabular-nums">
        <span>{moment(buckets[0]?.start ?? 0)}</span>
        <span>{moment(buckets.at(-1)?.start ?? 0)}</span>
      </div>
    </section>
  );
}

export const Charts = memo(function Charts({ entries }: { entries: readonly ActivityEntry[] }): ReactNode {
  const { calls, errors, medianMs = 0, p95Ms = 0 } = summarise(entries);
  const buckets = bucketsOf(entries);
  return (
    <div className="grid shrink-0 grid-cols-3 divide-x border-b">
      <Chart
        title="Calls"
        figure={number(calls)}
        aside={`by ${count(new Set(entries.map(({ agent }) => agent)).size, "agent")}`}
        colour="bg-brand"
        buckets={buckets}
        measure={(bucket) => bucket.calls}
        describe={(value) => count(value, "call")}
      />
      <Chart
        title="Errors"
        figure={number(errors)}
        aside={`${((100 * errors) / calls).toFixed(1)}% of calls`}
        colour="bg-bad"
        buckets={buckets}
        measure={(bucket) => bucket.errors}
        describe={(value) => count(value, "error")}
      />
      <Chart
        title="Median latency"
        figure={duration(medianMs)}
        aside={`p95 ${duration(p95Ms)}`}
        colour="bg-track"
        buckets={buckets}
        measure={(bucket) => bucket.medianMs ?? 0}
        describe={duration}
      />
    </div>
  );
});
