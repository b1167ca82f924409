import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Paths } from "../storage/paths.ts";

export interface RuntimeFile {
  readonly url: string;
  readonly pid: number;
  readonly adminToken: string;
}

export const runtimeFilePath = (paths: Paths): string => join(paths.data, "runtime.json");

/** A damaged file reads as none: the next runtime writes a new one. */
export function readRuntimeFile(paths: Paths): RuntimeFile | undefined {
  try {
    const { url, pid, adminToken } = JSON.parse(readFileSync(runtimeFilePath(paths), "utf8"));
    const isWhole = /^http:\/\/127\.0\.0\.1:\d+$/.test(url) && Number.isInteger(pid) && typeof adminToken === "string";
    return isWhole ? { url, pid, adminToken } : undefined;
  } catch {
    return undefined;
  }
}

/** One that cannot be removed does no harm: nothing will pass its proof. */
export function removeRuntimeFile(paths: Paths): void {
  try {
    rmSync(runtimeFilePath(paths), { force: true });
  } catch {}
}
