import { existsSync } from "node:fs";
import { posix, win32 } from "node:path";
import type { Environment } from "../contracts/common.ts";
import { resolvePaths } from "../storage/paths.ts";
import type { KnownAgent, Places } from "./agent-table.ts";

/** The person who asked: their environment decides where agents' files are, and what variables hold. */
export interface Caller extends Places {
  readonly cwd: string;
}

export function callerOf(env: Environment, cwd?: string, platform: NodeJS.Platform = process.platform): Caller {
  const home = resolvePaths(env, platform).userHome;
  const xdgConfig = env.XDG_CONFIG_HOME || `${home}/.config`;
  const appsByPlatform: Partial<Record<NodeJS.Platform, string>> = {
    darwin: `${home}/Library/Application Support`,
    win32: env.APPDATA || `${home}/AppData/Roaming`,
  };
  return { platform, env, home, xdgConfig, apps: appsByPlatform[platform] ?? xdgConfig, cwd: cwd ?? home };
}

export interface AgentFiles {
  /** The file that setup edits. */
  readonly main: string;
  readonly installed: boolean;
  /** Existing files whose servers the agent has besides. */
  readonly extra: readonly string[];
  /** Every existing file, `main` first. */
  readonly existing: readonly string[];
}

export function agentFiles(
  agent: KnownAgent,
  caller: Caller,
  exists: (path: string) => boolean = existsSync,
): AgentFiles {
  const { resolve, dirname: parentOf } = caller.platform === "win32" ? win32 : posix;
  const absolute = (paths: readonly string[]): string[] => paths.map((path) => resolve(caller.cwd, path));
  const files = absolute(agent.files(caller));
  const hasFolder = (path: string): boolean => parentOf(path) !== resolve(caller.home) && exists(parentOf(path));
  const found = files.find(exists) ?? files.find(hasFolder);
  const main = found ?? files.find((path) => !path.includes("LocalCache")) ?? "";
  const extra = absolute(agent.alsoReads?.(caller) ?? []).filter((path) => path !== main && exists(path));
  return {
    main,
    installed: found !== undefined,
    extra,
    existing: [...new Set([main, ...extra, ...files])].filter(exists),
  };
}
