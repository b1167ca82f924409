import { join } from "node:path";
import { ActivityEntry, type ActivityFilter } from "../contracts/activity.ts";
import type { Events } from "../contracts/events.ts";
import { Journal } from "../storage/journal.ts";
import type { Paths } from "../storage/paths.ts";
import { matchesFilter } from "./filter.ts";

const FILE_BYTES = 4 * 1024 * 1024;
const NAME_LENGTH = 128;
const DEFAULT_LIMIT = 200;

// A plain slice would keep the whole of a huge name in memory.
const clip = (name: string): string =>
  name.length > NAME_LENGTH ? `${Buffer.from(name.slice(0, NAME_LENGTH)).toString()}…` : name;

export class ActivityLog {
  readonly #journal: Journal<ActivityEntry>;
  #clock = { at: Number.NaN, text: "" };

  constructor(paths: Paths, events: Events) {
    const announce = (entries: readonly ActivityEntry[]): boolean => events.emit("activity", entries);
    this.#journal = new Journal(join(paths.data, "activity.jsonl"), ActivityEntry, FILE_BYTES, announce);
  }

  /** `startedAt` is from Date.now(). For an unknown tool, `tool` is whatever the agent sent, scrubbed. */
  record(call: Omit<ActivityEntry, "time"> & { readonly startedAt: number }): void {
    if (this.#clock.at !== call.startedAt) {
      this.#clock = { at: call.startedAt, text: new Date(call.startedAt).toISOString() };
    }
    this.#journal.append({
      time: this.#clock.text,
      agent: call.agent,
      connector: clip(call.connector),
      tool: clip(call.tool),
      durationMs: Math.round(call.durationMs * 100) / 100,
      outcome: call.outcome,
    });
  }

  latest(filter: ActivityFilter): Promise<ActivityEntry[]> {
    return this.#journal.latest(filter.limit ?? DEFAULT_LIMIT, matchesFilter(filter));
  }

  close(): Promise<void> {
    return this.#journal.flush();
  }
}
