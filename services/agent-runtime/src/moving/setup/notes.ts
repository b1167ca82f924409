import type { SetupRequest } from "../../contracts/moving.ts";
import type { AgentFiles } from "../caller.ts";
import { OWN_NAME } from "../formats/own-entry.ts";
import type { AgentConfig } from "./agent-config.ts";
import type { EntryPlan } from "./plan-entries.ts";

const NAMES_CHANGE =
  `The tools' names change: each is now ID__TOOL on the server ${OWN_NAME}. Rules, hooks and approvals that go by ` +
  "the old names no longer hold, and the removed entries' own settings are gone. " +
  "The servers inherit only common variables and their passEnv.";

export function setupNotes(
  { http, dryRun }: SetupRequest,
  { agent, path, file }: AgentConfig,
  { installed, existing, extra }: AgentFiles,
  entries: EntryPlan,
): string[] {
  const othersCanRead = process.platform !== "win32" && Boolean((file?.mode ?? 0) & 0o044);
  const notes = [
    ...entries.notes,
    entries.merged.size > 0 && NAMES_CHANGE,
    http && "The entry holds the agent's token, and works only while the runtime is running on its present port.",
    http && othersCanRead && `Others can read ${path}: run chmod 600 on it.`,
    dryRun && entries.moved.length > 0 && "No server was started. An entry moves only if its test passes.",
    !installed && `${agent.title} does not seem to be installed: it has no config here.`,
    ...existing.filter((other) => other !== path && !extra.includes(other)).map((other) => `${other} is left alone.`),
  ];
  return notes.filter((note) => typeof note === "string");
}
