import { spawn } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Connector } from "../../connector-contract.ts";
import type { Environment } from "../../contracts/common.ts";
import { HushportError } from "../../contracts/errors.ts";
import { fillLaunch } from "../../secrets/placeholders.ts";
import { childEnvironment, type Inheritance } from "./child-environment.ts";
import { type CommandLine, candidateFiles, commandLine } from "./command-line.ts";

const SHELL_WAIT_MS = 5_000;

export interface Surroundings {
  readonly inheritance: Inheritance;
  readonly workingFolder: string | undefined;
  readonly userHome: string;
}

export interface LaunchPlan extends CommandLine {
  readonly cwd: string;
  readonly env: Record<string, string>;
}

function isUsable(path: string, kind: "isFile" | "isDirectory"): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path)[kind]();
  } catch {
    return false;
  }
}

let askingShell: Promise<string> | undefined;

/** An app started from the Dock lacks the PATH that the person's own shell sets up. */
function loginShellPath(env: Environment): Promise<string> {
  askingShell ??= new Promise<string>((done) => {
    const shell = spawn(env.SHELL ?? "/bin/sh", ["-ilc", "echo; /usr/bin/env"], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
      timeout: SHELL_WAIT_MS,
      killSignal: "SIGKILL",
    });
    let output = "";
    const finish = (): void => {
      shell.stdout.destroy();
      done(/^PATH=(.*)$/m.exec(output)?.[1] ?? "");
    };
    shell.stdout.setEncoding("utf8").on("data", (text: string) => (output += text));
    shell.on("error", finish).on("exit", () => setTimeout(finish, 20));
  }).finally(() => (askingShell = undefined));
  return askingShell;
}

export async function planLaunch(connector: Connector, around: Surroundings): Promise<LaunchPlan> {
  const { platform } = process;
  const filled = fillLaunch(connector, around.workingFolder);
  const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => around.userHome);
  const cwd = resolve(around.workingFolder ?? around.userHome, expandHome(filled.cwd ?? "."));
  if (!isUsable(cwd, "isDirectory")) {
    const message = `The folder that ${connector.id} starts in does not exist. Create it, or change the connector's cwd.`;
    throw new HushportError("no-working-folder", message);
  }

  const env = childEnvironment(around.inheritance, filled.env, platform);
  const find = (): string | undefined =>
    candidateFiles(expandHome(filled.command), cwd, env, platform).find((file) => isUsable(file, "isFile"));
  let file = find();
  if (!file && platform !== "win32") {
    const shellPath = await loginShellPath(childEnvironment({ ...around.inheritance, passEnv: [] }, {}, platform));
    env.PATH = [env.PATH, shellPath].filter(Boolean).join(":");
    file = find();
  }
  if (!file) {
    const message = `Command not found: ${connector.command}. Install it, or give ${connector.id} its full path.`;
    throw new HushportError("command-not-found", message);
  }
  return { ...commandLine(file, filled.args, env, platform), cwd, env };
}
