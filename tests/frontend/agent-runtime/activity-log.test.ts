import { expect, test } from "bun:test";
import { appendFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { ActivityLog } from "@hushport/agent-runtime/activity/activity-log";
import { serviceHome } from "../support/services.ts";

const call = { agent: "a", connector: "c", tool: "t", startedAt: 0, durationMs: 1.23456, outcome: "ok" };

test("recording writes nothing at once, and keeps only its own fields", async () => {
  using home = serviceHome();
  const log = new ActivityLog(home.paths, home.events);
  log.record({ ...call, tool: "x".repeat(10_000), arguments: "private" });
  expect(readdirSync(home.data)).toEqual([]);
  await log.close();
  appendFileSync(join(home.data, "activity.jsonl"), '{"time": "cut sho');
  const entry = { time: "1970-01-01T00:00:00.000Z", agent: "a", connector: "c", durationMs: 1.23, outcome: "ok" };
  expect(await new ActivityLog(home.paths, home.events).latest({})).toEqual([
    { ...entry, tool: `${"x".repeat(128)}…` },
  ]);
});

test("the log is bounded on disk, and gives the latest matching calls, oldest first", async () => {
  using home = serviceHome();
  const log = new ActivityLog(home.paths, home.events);
  for (let n = 0; n < 200_000; n++) {
    log.record({ ...call, agent: `a${n % 2}`, tool: `t${n}` });
    if (n % 5000 === 0) await log.close();
  }
  expect((await log.latest({ agent: "a0", limit: 2 })).map(({ tool }) => tool)).toEqual(["t199996", "t199998"]);
  expect(await log.latest({ connector: "other" })).toEqual([]);
  const bytes = readdirSync(home.data).reduce((sum, name) => sum + statSync(join(home.data, name)).size, 0);
  expect(bytes).toBeLessThan(10e6);
});
