import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Environment } from "../contracts/common.ts";

export interface Paths {
  /** The user's own home folder. */
  readonly userHome: string;
  /** Holds settings.yaml and auth.yaml. */
  readonly config: string;
  /** Holds everything else. */
  readonly data: string;
}

function dataRoot(env: Environment, userHome: string, platform: NodeJS.Platform): string {
  if (platform === "darwin") return join(userHome, "Library", "Application Support");
  if (platform === "win32") return env.LOCALAPPDATA || join(userHome, "AppData", "Local");
  return env.XDG_DATA_HOME || join(userHome, ".local", "share");
}

export function resolvePaths(env: Environment, platform: NodeJS.Platform = process.platform): Paths {
  const userHome = (platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();
  if (env.HUSHPORT_HOME) return { userHome, config: resolve(env.HUSHPORT_HOME), data: resolve(env.HUSHPORT_HOME) };
  return {
    userHome,
    config: join(env.XDG_CONFIG_HOME || join(userHome, ".config"), "hushport"),
    data: join(dataRoot(env, userHome, platform), "hushport"),
  };
}
