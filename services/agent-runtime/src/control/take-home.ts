import { setTimeout as sleep } from "node:timers/promises";
import type { Environment } from "../contracts/common.ts";
import { HushportError } from "../contracts/errors.ts";
import { type Lock, lockHolder, tryLock } from "../storage/lock.ts";
import { resolvePaths } from "../storage/paths.ts";
import { findRuntime, type RuntimeLink } from "./runtime-link.ts";

const WAIT_MS = 20_000;

/** The home folder's lock, or the runtime that has it. One that is starting or stopping is waited for. */
export async function takeHome(env: Environment): Promise<Lock | RuntimeLink> {
  const { data } = resolvePaths(env);
  for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; await sleep(25)) {
    const outcome = (await tryLock(data)) ?? (await findRuntime(env));
    if (outcome) return outcome;
  }
  const message = `Process ${await lockHolder(data)} holds ${data} but does not answer. Run \`hushport stop\` to end it.`;
  throw new HushportError("runtime-unavailable", message);
}
