import { mkdir, open, readdir, readFile, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { HushportError, systemCode } from "../contracts/errors.ts";
import { isRunning } from "./process-identity.ts";

const temporaryName = /\.hushport-(\d+)-\d+\.tmp$/;
let temporaryCount = 0;

export async function makePrivateFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: 0o700 });
}

/** The file's text without a byte order mark, or undefined when there is no such file. */
export async function readText(path: string): Promise<string | undefined> {
  try {
    return new TextDecoder().decode(await readFile(path));
  } catch (error) {
    if (systemCode(error) === "ENOENT") return undefined;
    throw new HushportError("damaged-file", `Cannot read ${path} (${systemCode(error)}). Check its permissions.`);
  }
}

async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path, "r");
  await folder.sync().finally(() => folder.close());
}

/** Replaces a file whole, and resolves once it is on disk. */
export async function writeAtomically(path: string, content: string | Uint8Array, mode = 0o600): Promise<void> {
  const temporary = join(dirname(path), `.${basename(path)}.hushport-${process.pid}-${temporaryCount++}.tmp`);
  try {
    await makePrivateFolder(dirname(path));
    const file = await open(temporary, "w", 0o600);
    try {
      await file.writeFile(content);
      await file.chmod(mode);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(temporary, path);
    await syncFolder(dirname(path));
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined);
    const fix = systemCode(error) === "ENOSPC" ? "Free some disk space" : "Check that its folder can be written";
    throw new HushportError("write-failed", `Cannot write ${path} (${systemCode(error)}). ${fix}, then try again.`);
  }
}

/** Deletes what killed writers left in a folder. */
export async function removeAbandonedWrites(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const writer = Number(temporaryName.exec(name)?.[1]);
    if (writer && (writer === process.pid || !isRunning(writer))) await rm(join(folder, name), { force: true });
  }
}
