import type { Environment, Problem } from "../../contracts/common.ts";
import { asHushportError, HushportError } from "../../contracts/errors.ts";
import type { SetupReport } from "../../contracts/moving.ts";
import { isObject } from "../../protocol/json-rpc.ts";
import { type Paths, resolvePaths } from "../../storage/paths.ts";
import { type KnownAgent, knownAgents } from "../agent-table.ts";
import { agentFiles, type Caller, callerOf } from "../caller.ts";
import { type EntryEdit, isSame } from "../edit/edit-config.ts";
import { ownEntry } from "../formats/own-entry.ts";
import { valueAt } from "../formats/parse-config.ts";
import { sha256 } from "../import/fingerprint.ts";
import { type AgentConfig, editedBytes, readAgentConfig, replaceConfig } from "./agent-config.ts";
import { connectionOf, reconnected } from "./entries.ts";
import { maskedDiff } from "./masked-diff.ts";
import { backupPath, openRecords, putRecord, type SetupRecord } from "./records.ts";

function backupReader(paths: Paths, agent: KnownAgent): (name: string) => AgentConfig {
  const read = new Map<string, AgentConfig>();
  return (name) => {
    const backup = read.get(name) ?? readAgentConfig(agent, backupPath(paths, name));
    read.set(name, backup);
    if (backup.file) return backup;
    const fix = "Put it back, or edit the config by hand: see docs/agents.md";
    throw new HushportError("not-found", `The backup ${backup.path} is gone, so nothing was undone. ${fix}.`);
  };
}

function reversal(
  config: AgentConfig,
  record: SetupRecord,
  backupOf: (name: string) => AgentConfig,
): { edits: EntryEdit[]; notes: string[] } {
  const edits: EntryEdit[] = [];
  const notes: string[] = [];
  for (const { path, backup, removed } of record.entries) {
    const name = path.at(-1) ?? "";
    const before = valueAt(config.root, path);
    const original = backup === undefined ? undefined : valueAt(backupOf(backup).root, path);
    if (isSame(before, original)) continue;
    if (before === undefined ? !removed : !ownEntry(name, before)) {
      notes.push(`${name} was ${before === undefined ? "removed" : "replaced"} after the setup, and stays that way.`);
    } else if (before === undefined || original === undefined) edits.push({ path, before, after: original });
    else edits.push({ path, before, after: reconnected(before, connectionOf(original)) });
  }
  return { edits, notes };
}

function withoutEmptiedKey({ agent, root }: AgentConfig, record: SetupRecord, edits: EntryEdit[]): EntryEdit[] {
  const servers = root[agent.serversKey];
  const [only] = edits;
  const isEmptied = isObject(servers) && Object.keys(servers).length === 1 && edits.length === 1 && !only?.after;
  return isEmptied && !record.hadServersKey ? [{ path: [agent.serversKey], before: servers }] : edits;
}

type Undone = Pick<SetupReport, "changed" | "diff" | "notes">;

async function undoFile(paths: Paths, agent: KnownAgent, record: SetupRecord, dryRun: boolean): Promise<Undone> {
  const config = readAgentConfig(agent, record.file);
  if (!config.file) return { changed: false, diff: "", notes: [`${record.file} is gone.`] };
  const backupOf = backupReader(paths, agent);
  const { edits, notes } = reversal(config, record, backupOf);
  const isExact = record.written === sha256(config.file.bytes);
  const changed = isExact || edits.length > 0;
  const restored = (): Buffer | undefined => (record.original ? backupOf(record.original).file?.bytes : undefined);
  const bytes = isExact ? restored() : editedBytes(config, withoutEmptiedKey(config, record, edits));
  if (changed && !dryRun) await replaceConfig(config, bytes);
  if (changed && !isExact) notes.push("The file changed after the setup, so only Hushport's own edits are reversed.");
  return { changed, diff: maskedDiff(config, edits), notes };
}

export async function undoSetup(paths: Paths, agent: KnownAgent, caller: Caller, dryRun = false): Promise<SetupReport> {
  const records = await openRecords(paths);
  const own = records.value.setups.filter((record) => record.agent === agent.name);
  const results: Undone[] = [];
  for (const record of own) {
    results.push(await undoFile(paths, agent, record, dryRun));
    if (!dryRun) await putRecord(records, record.file, undefined);
  }
  return {
    agent: agent.name,
    file: own.at(-1)?.file ?? agentFiles(agent, caller).main,
    changed: results.some((result) => result.changed),
    diff: results.map((result) => result.diff).join(""),
    gains: [],
    moved: [],
    stayed: [],
    needSignIn: [],
    notes: results.flatMap((result) => result.notes),
  };
}

/** It needs no runtime, so that `uninstall` works when none can start. One agent's failure does not stop the rest. */
export async function undoEverySetup(
  env: Environment,
): Promise<{ undone: SetupReport[]; problems: Problem[]; home: string }> {
  const paths = resolvePaths(env);
  const { setups } = (await openRecords(paths)).value;
  const undone: SetupReport[] = [];
  const problems: Problem[] = [];
  for (const agent of knownAgents.filter(({ name }) => setups.some((record) => record.agent === name))) {
    try {
      undone.push(await undoSetup(paths, agent, callerOf(env)));
    } catch (error) {
      problems.push(asHushportError(error).toJSON());
    }
  }
  return { undone, problems, home: paths.data };
}
