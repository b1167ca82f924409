import type { ActivityEntry } from "../contracts/activity.ts";
import type { Events } from "../contracts/events.ts";
import type { Paths } from "../storage/paths.ts";

// SEAM (access): signatures are fixed, bodies are to be written.
export class ActivityLog {
  constructor(_paths: Paths, _events: Events) {}

  /** On the hot path. `startedAt` is from Date.now(). For an unknown tool, `tool` is whatever the agent sent, scrubbed. */
  record(_call: Omit<ActivityEntry, "time"> & { readonly startedAt: number }): void {}

  async close(): Promise<void> {}
}
