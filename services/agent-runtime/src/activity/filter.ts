import type { ActivityEntry, ActivityFilter } from "../contracts/activity.ts";

export const matchesFilter =
  ({ agent, connector }: ActivityFilter) =>
  (entry: ActivityEntry): boolean =>
    (!agent || entry.agent === agent) && (!connector || entry.connector === connector);
