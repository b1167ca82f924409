import { basename } from "node:path";
import { writeAtomically } from "../../storage/files.ts";
import type { Paths } from "../../storage/paths.ts";
import { readConfigFile } from "../config-file.ts";
import type { EntryEdit } from "../edit/edit-config.ts";
import { ownEntry } from "../formats/own-entry.ts";
import { sha256 } from "../import/fingerprint.ts";
import { type AgentConfig, checkUnchanged, editedBytes, replaceConfig } from "./agent-config.ts";
import { backupPath, type EditedEntry, pathKey, putRecord, type Records, type SetupRecord } from "./records.ts";

function editedEntries(earlier: readonly EditedEntry[], edits: readonly EntryEdit[], backup?: string): EditedEntry[] {
  const byPath = new Map(earlier.map((entry) => [pathKey(entry), entry]));
  for (const { path, before, after } of edits) {
    const isOurs = before === undefined || ownEntry(path.at(-1) ?? "", before);
    const first = isOurs ? byPath.get(pathKey({ path })) : undefined;
    const origin = first ?? { path, ...(before !== undefined && { backup }) };
    byPath.set(pathKey({ path }), { ...origin, removed: after === undefined });
  }
  return [...byPath.values()];
}

function isBackAtOriginal(paths: Paths, { file }: AgentConfig, { original }: SetupRecord): boolean {
  const bytes = original && readConfigFile(backupPath(paths, original))?.bytes;
  return !file || Boolean(bytes && file.bytes.equals(bytes));
}

/** The backup and the record are on disk before the config changes, so a crash at any point can be undone. */
export async function writeSetup(
  paths: Paths,
  records: Records,
  config: AgentConfig,
  edits: readonly EntryEdit[],
  held: Pick<SetupRecord, "except" | "merged">,
): Promise<string | undefined> {
  const { agent, path, file, root } = config;
  const bytes = editedBytes(config, edits);
  checkUnchanged(config);
  const stored = records.value.setups.find((record) => record.file === path);
  const earlier = stored && !isBackAtOriginal(paths, config, stored) ? stored : undefined;
  const backup = file && `${agent.name}/${new Date().toISOString().replaceAll(":", "")}-${basename(path)}`;
  if (backup) await writeAtomically(backupPath(paths, backup), file.bytes);

  const original = earlier ? earlier.original : backup;
  const isExact = !earlier || earlier.written === sha256(file?.bytes ?? "");
  await putRecord(records, path, {
    agent: agent.name,
    file: path,
    ...(original && { original }),
    hadServersKey: earlier?.hadServersKey ?? agent.serversKey in root,
    ...(isExact && { written: sha256(bytes) }),
    ...held,
    entries: editedEntries(earlier?.entries ?? [], edits, backup),
  });
  try {
    await replaceConfig(config, bytes);
  } catch (error) {
    await putRecord(records, path, stored);
    throw error;
  }
  return backup && backupPath(paths, backup);
}
