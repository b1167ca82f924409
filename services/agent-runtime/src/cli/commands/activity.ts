import { matchesFilter } from "../../activity/filter.ts";
import type { ActivityEntry, ActivityFilter } from "../../contracts/activity.ts";
import { HushportError } from "../../contracts/errors.ts";
import type { Cli, Register } from "../context.ts";

const HEADINGS = ["TIME", "AGENT", "CONNECTOR", "TOOL", "DURATION", "OUTCOME"];

const oneLine = (text: string): string => text.replace(/\s/g, " ") || "-";

function rowOf({ time, agent, connector, tool, durationMs, outcome }: ActivityEntry): string[] {
  return [time, agent, connector, tool, `${durationMs.toFixed(durationMs < 10 ? 1 : 0)} ms`, outcome].map(oneLine);
}

function parseLimit(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new HushportError("usage", "--limit takes a whole number, such as 50.");
}

async function show(cli: Cli, filter: ActivityFilter): Promise<void> {
  const list = await cli.api("GET /api/agent/activity", filter);
  cli.print(list, () => (list.activity.length ? cli.table([HEADINGS, ...list.activity.map(rowOf)]) : "No calls."));
}

async function follow(cli: Cli, filter: ActivityFilter): Promise<void> {
  const print = (entry: ActivityEntry): void => cli.print(entry, () => rowOf(entry).join("  "));
  let history = new Set<string>();
  for await (const event of cli.stream("GET /api/agent/events", {})) {
    if (event.type === "hello") {
      const { activity } = await cli.api("GET /api/agent/activity", { limit: 20, ...filter });
      activity.forEach(print);
      history = new Set(activity.map((entry) => JSON.stringify(entry)));
    } else if (event.type === "activity") {
      const entries = event.entries.filter(matchesFilter(filter));
      entries.filter((entry) => !history.has(JSON.stringify(entry))).forEach(print);
    }
  }
}

export const registerActivity: Register = (program, cli) => {
  program
    .command("activity")
    .description("Show who called what, without arguments or results")
    .option("--agent <name>", "only this agent's calls")
    .option("--connector <id>", "only calls to this connector")
    .option("--limit <count>", "how many of the latest calls (default 200; 20 with --follow)")
    .option("-f, --follow", "keep printing calls; with --json, one value for each")
    .action((options: { agent?: string; connector?: string; limit?: string; follow?: boolean }) => {
      const { agent, connector, limit } = options;
      const filter = {
        ...(agent && { agent }),
        ...(connector && { connector }),
        ...(limit !== undefined && { limit: parseLimit(limit) }),
      };
      return options.follow ? follow(cli, filter) : show(cli, filter);
    });
};
