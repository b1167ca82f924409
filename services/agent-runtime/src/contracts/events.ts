import type { EventEmitter } from "node:events";
import type { ActivityEntry } from "./activity.ts";
import type { LogLine } from "./catalogue.ts";

export type Events = EventEmitter<{
  /** A connector was saved or removed. */
  connector: [id: string];
  /** Its grant, or the state of its sign-in, changed. Emitted before a new token is first used. */
  grant: [id: string];
  /** The set of its tools that await review changed. */
  review: [id: string];
  /** What its server lists changed, for one set of client capabilities or for all. */
  catalogue: [id: string, kinds: readonly ("tools" | "prompts" | "resources")[], profile?: string];
  /** Its status changed. */
  status: [id: string];
  /** An agent was created, changed or revoked. */
  agent: [name: string];
  activity: [entries: readonly ActivityEntry[]];
  log: [lines: readonly LogLine[]];
}>;
