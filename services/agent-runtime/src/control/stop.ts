import { setTimeout as sleep } from "node:timers/promises";
import type { Environment } from "../contracts/common.ts";
import { lockHolder } from "../storage/lock.ts";
import { resolvePaths } from "../storage/paths.ts";
import { processStart } from "../storage/process-identity.ts";
import { control } from "./api-client.ts";
import { findRuntime } from "./runtime-link.ts";

const GRACE_MS = 10_000;

async function hasEnded(pid: number): Promise<boolean> {
  for (const deadline = Date.now() + GRACE_MS; Date.now() < deadline; await sleep(10)) {
    if (processStart(pid) === undefined) return true;
  }
  return false;
}

/** Ends this home folder's runtime, even one that no longer answers. False when there was none. */
export async function stopRuntime(env: Environment): Promise<boolean> {
  const { data } = resolvePaths(env);
  const link = await findRuntime(env);
  const pid = await lockHolder(data);
  if (link) await control(link, "POST /runtime/stop");
  else if (pid) process.kill(pid, "SIGTERM");
  if (pid && !(await hasEnded(pid)) && (await lockHolder(data)) === pid) {
    process.kill(pid, "SIGKILL");
    await hasEnded(pid);
  }
  return Boolean(link ?? pid);
}
