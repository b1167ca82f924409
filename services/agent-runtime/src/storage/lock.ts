import { link, readdir, rm, truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { HushportError, systemCode } from "../contracts/errors.ts";
import { makePrivateFolder, readText } from "./files.ts";
import { processStart } from "./process-identity.ts";

export interface Lock {
  release(): Promise<void>;
}

const lockPath = (folder: string, generation: number): string => join(folder, `runtime.lock.${generation}`);

async function generations(folder: string): Promise<number[]> {
  const names = await readdir(folder).catch(() => []);
  return names.flatMap((name) => /^runtime\.lock\.(\d+)$/.exec(name)?.slice(1).map(Number) ?? []);
}

async function newestGeneration(folder: string): Promise<number> {
  return Math.max(0, ...(await generations(folder)));
}

async function holderOf(folder: string, generation: number): Promise<number | undefined> {
  const [, pid, start] = /^(\d+) (.+)$/.exec((await readText(lockPath(folder, generation))) ?? "") ?? [];
  return pid && processStart(Number(pid)) === start ? Number(pid) : undefined;
}

/** The pid of the live process that holds the folder. */
export async function lockHolder(folder: string): Promise<number | undefined> {
  return holderOf(folder, await newestGeneration(folder));
}

async function claim(folder: string, generation: number): Promise<boolean> {
  const draft = join(folder, `.runtime.lock.hushport-${process.pid}-0.tmp`);
  try {
    await makePrivateFolder(folder);
    await writeFile(draft, `${process.pid} ${processStart(process.pid)}`, { mode: 0o600 });
    return await link(draft, lockPath(folder, generation)).then(
      () => true,
      (error) => (systemCode(error) === "EEXIST" ? false : Promise.reject(error)),
    );
  } catch (error) {
    const message = `Cannot write in ${folder} (${systemCode(error)}). Check the folder, or set HUSHPORT_HOME.`;
    throw new HushportError("write-failed", message);
  } finally {
    await rm(draft, { force: true }).catch(() => undefined);
  }
}

/** Undefined while another live process holds the folder. */
export async function tryLock(folder: string): Promise<Lock | undefined> {
  const mine = (await newestGeneration(folder)) + 1;
  if ((await holderOf(folder, mine - 1)) || !(await claim(folder, mine))) return undefined;
  const all = await generations(folder);
  if (Math.max(...all) !== mine) return undefined;
  await Promise.all(all.filter((other) => other < mine).map((old) => rm(lockPath(folder, old), { force: true })));
  // Emptied, not deleted: numbers must only go up, or two late contenders could each win one.
  return { release: () => truncate(lockPath(folder, mine)).catch(() => undefined) };
}
