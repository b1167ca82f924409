import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { systemCode } from "../contracts/errors.ts";

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}

function linuxStart(pid: number): string | undefined {
  const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const boot = readFileSync("/proc/sys/kernel/random/boot_id", "latin1").trim();
  return fields[0] === "Z" ? undefined : `${boot}:${fields[19]}`;
}

function reportedStart(pid: number): string | undefined {
  const [command, ...args]: [string, ...string[]] =
    process.platform === "win32"
      ? ["powershell.exe", "-NoProfile", "-Command", `(Get-Process -Id ${pid}).StartTime.ToFileTimeUtc()`]
      : ["/usr/bin/env", "TZ=UTC", "LC_ALL=C", "/bin/ps", "-o", "lstart=", "-p", String(pid)];
  return execFileSync(command, args, { encoding: "utf8", stdio: "pipe", windowsHide: true }).trim() || undefined;
}

/** When a live process started, which tells it from a later one with the same pid. */
export function processStart(pid: number): string | undefined {
  if (!isRunning(pid)) return undefined;
  try {
    return process.platform === "linux" ? linuxStart(pid) : reportedStart(pid);
  } catch {
    return undefined;
  }
}
