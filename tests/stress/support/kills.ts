import type { ChildProcess } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, watch } from "node:fs";
import { join } from "node:path";
import type { Hushport } from "../../regression/support/hushport.ts";

const filesIn = (folder: string) => readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name)));

export const temporaryFiles = ({ userHome }: Hushport) => filesIn(userHome).filter((path) => path.endsWith(".tmp"));

export const temporaryFilesHolding = (hushport: Hushport, secret: string) =>
  temporaryFiles(hushport).filter((path) => readFileSync(path, "utf8").includes(secret));

export function unreadableFiles({ home }: Hushport) {
  return filesIn(home).filter((path) => {
    try {
      return path.endsWith(".json") && !path.includes("backups") && !JSON.parse(readFileSync(path, "utf8"));
    } catch (error) {
      return error instanceof SyntaxError;
    }
  });
}

/** Kills at the nth change to a matching file, which lands in a write far more often than a delay would. */
export function killAtChange(child: ChildProcess, folders: string[], name: RegExp, nth: number) {
  let changes = 0;
  const watchers = folders.map((folder) => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return watch(folder, (_, file) => name.test(file ?? "") && ++changes >= nth && child.kill("SIGKILL"));
  });
  child.once("exit", () => {
    for (const watcher of watchers) watcher.close();
  });
}
