import { readlink, realpath } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { removeAbandonedWrites } from "../../storage/files.ts";
import type { Paths } from "../../storage/paths.ts";
import { knownAgents } from "../agent-table.ts";
import { backupPath, openRecords } from "./records.ts";

export async function linkTarget(path: string): Promise<string> {
  const real = await realpath(path).catch(() => undefined);
  if (real) return real;
  const dangling = await readlink(path).catch(() => undefined);
  return dangling ? resolve(await realpath(dirname(path)), dangling) : path;
}

/** Deletes the half-written configs and backups of a setup that was killed: they may hold keys. */
export async function removeSetupLeftovers(paths: Paths): Promise<void> {
  const records = await openRecords(paths).catch(() => undefined);
  const configs = (records?.value.setups ?? []).map(async ({ file }) => dirname(await linkTarget(file)));
  const backups = knownAgents.map(({ name }) => backupPath(paths, name));
  await Promise.allSettled([...configs, ...backups].map(async (folder) => removeAbandonedWrites(await folder)));
}
