import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { readdir, readFile, rm, stat } from "node:fs/promises";
import { uptime } from "node:os";
import { join } from "node:path";
import { isRunning, processStart } from "../../storage/process-identity.ts";
import { descendantsOf, endProcessGroups } from "./process-tree.ts";

/** Notes each server's process on disk, so that the next runtime can end what a killed one left. */
export class ProcessRegister {
  constructor(private readonly folder: string) {}

  add(pid: number): void {
    if (process.platform === "win32") return;
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(join(this.folder, String(pid)), processStart(pid) ?? "", { mode: 0o600 });
    } catch {
      // A full disk must not stop calls.
    }
  }

  remove(pid: number): void {
    try {
      rmSync(join(this.folder, String(pid)), { force: true });
    } catch {
      // Nor must a read-only home.
    }
  }

  async endLeftovers(): Promise<void> {
    const pids = (await readdir(this.folder).catch(() => [])).map(Number).filter((pid) => pid > 1);
    await this.end(pids);
  }

  /** Ends those that are still the processes that were noted. */
  async end(pids: readonly number[]): Promise<void> {
    await Promise.allSettled(pids.map((pid) => this.#endLeftover(pid)));
  }

  async #endLeftover(pid: number): Promise<void> {
    const path = join(this.folder, String(pid));
    const [noted, { mtimeMs }] = await Promise.all([readFile(path, "utf8"), stat(path)]);
    const start = isRunning(pid) ? processStart(pid) : undefined;
    const isOfThisBoot = mtimeMs > Date.now() - uptime() * 1000;
    // With its leader gone, a group keeps its number from being given out again.
    if (start === undefined ? isOfThisBoot : start === noted)
      await endProcessGroups([pid, ...(await descendantsOf(pid))]);
    await rm(path);
  }
}
