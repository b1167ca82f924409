import { posix, win32 } from "node:path";
import type { Environment } from "../../contracts/common.ts";
import { launcher as thisHushport } from "../../control/launcher.ts";
import { writeAtomically } from "../../storage/files.ts";
import type { Paths } from "../../storage/paths.ts";
import type { Launch } from "../agent-table.ts";
import { launcherScript } from "./launcher-script.ts";

export const launcherPath = ({ data }: Pick<Paths, "data">, platform: string = process.platform): string =>
  platform === "win32" ? win32.join(data, "bin", "hushport.cmd") : posix.join(data, "bin", "hushport");

export const isLauncher = (word: string | undefined): boolean => /[\\/]bin[\\/]hushport(\.cmd)?$/.test(word ?? "");

/** What an agent runs. Some agents cannot start a batch file, and some cut a command at its spaces. */
export function launcherCommand(
  paths: Pick<Paths, "data">,
  env: Environment,
  platform: string = process.platform,
): Launch {
  const launcher = launcherPath(paths, platform);
  const home = env.HUSHPORT_HOME ? { env: { HUSHPORT_HOME: paths.data } } : {};
  if (platform === "win32") {
    const command = win32.join(env.SystemRoot || env.SYSTEMROOT || "C:\\Windows", "System32", "cmd.exe");
    return { command, args: ["/d", "/c", "call", launcher], ...home };
  }
  return {
    ...(/\s/.test(launcher) ? { command: "/bin/sh", args: [launcher] } : { command: launcher, args: [] }),
    ...home,
  };
}

export async function writeLauncher(paths: Paths, env: Environment): Promise<void> {
  const running = thisHushport();
  const script = launcherScript({
    platform: process.platform,
    node: running.command,
    script: running.args[0] ?? "",
    isElectron: "ELECTRON_RUN_AS_NODE" in running.env,
    userHome: paths.userHome,
    env: { ...env, HUSHPORT_HOME: env.HUSHPORT_HOME && paths.data },
  });
  await writeAtomically(launcherPath(paths), script, 0o700);
}
