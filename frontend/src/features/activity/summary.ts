import type { ActivityEntry } from "@hushport/agent-runtime/contracts/activity";

export interface Summary {
  readonly calls: number;
  readonly errors: number;
  readonly medianMs?: number;
  readonly p95Ms?: number;
}

export interface Bucket extends Summary {
  readonly start: number;
}

const BUCKETS = 48;
const bucketSeconds = [1, 5, 15, 60, 300, 900, 3600, 21_600, 86_400, 604_800];

export function summarise(entries: readonly ActivityEntry[]): Summary {
  const durations = Float64Array.from(entries, ({ durationMs }) => durationMs).sort();
  const rank = (share: number): number | undefined => durations[Math.ceil(share * durations.length) - 1];
  const errors = entries.filter(({ outcome }) => outcome === "error").length;
  return { calls: entries.length, errors, medianMs: rank(0.5), p95Ms: rank(0.95) };
}

/** Equal spans of time that end with the latest call, as short as will hold the earliest. */
export function bucketsOf(entries: readonly ActivityEntry[]): Bucket[] {
  const times = entries.map(({ time }) => Date.parse(time));
  const latest = Math.max(...times);
  const needed = (latest - Math.min(...times)) / (BUCKETS - 1);
  const width = bucketSeconds.map((seconds) => seconds * 1000).find((ms) => ms >= needed) ?? Math.ceil(needed);
  const first = (Math.floor(latest / width) - BUCKETS + 1) * width;
  const groups = Array.from({ length: BUCKETS }, (): ActivityEntry[] => []);
  for (const [index, entry] of entries.entries())
    groups[Math.floor(((times[index] ?? 0) - first) / width)]?.push(entry);
  return groups.map((group, index) => ({ start: first + index * width, ...summarise(group) }));
}
