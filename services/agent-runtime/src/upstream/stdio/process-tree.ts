import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const TERM_WAIT_MS = 1_500;
const POLL_MS = 20;

const run = promisify(execFile);

function linuxChildren(pid: number): number[] {
  try {
    const lists = readdirSync(`/proc/${pid}/task`).map((task) => readFileSync(`/proc/${pid}/task/${task}/children`));
    return lists.join(" ").split(" ").filter(Boolean).map(Number);
  } catch {
    return [];
  }
}

async function childrenOf(pid: number): Promise<number[]> {
  if (process.platform === "linux") return linuxChildren(pid);
  const { stdout } = await run("/usr/bin/pgrep", ["-P", String(pid)]).catch(() => ({ stdout: "" }));
  return stdout.split("\n").filter(Boolean).map(Number);
}

/** Finds those too that left the process group, as a browser does. Ask while their parents still live. */
export async function descendantsOf(pid: number): Promise<number[]> {
  if (process.platform === "win32") return [];
  const children = await childrenOf(pid);
  return [...children, ...(await Promise.all(children.map(descendantsOf))).flat()];
}

function signalGroups(leaders: readonly number[], signal: NodeJS.Signals | 0): number[] {
  return leaders.filter((leader) => {
    try {
      return process.kill(-leader, signal);
    } catch {
      return false;
    }
  });
}

export const groupLeadersAmong = (pids: readonly number[]): number[] => signalGroups(pids, 0);

/** Ends the process groups that these lead: politely, then by force. */
export async function endProcessGroups(leaders: readonly number[]): Promise<void> {
  if (process.platform === "win32") {
    const targets = leaders.flatMap((pid) => ["/pid", String(pid)]);
    await run("taskkill", [...targets, "/T", "/F"], { windowsHide: true }).catch(() => undefined);
    return;
  }
  let left = signalGroups(leaders, "SIGTERM");
  for (let waited = 0; left.length > 0 && waited < TERM_WAIT_MS; waited += POLL_MS) {
    await sleep(POLL_MS);
    left = signalGroups(left, 0);
  }
  signalGroups(left, "SIGKILL");
}
