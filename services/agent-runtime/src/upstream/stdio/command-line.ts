import { posix, win32 } from "node:path";
import type { Environment } from "../../contracts/common.ts";
import { HushportError } from "../../contracts/errors.ts";

export interface CommandLine {
  readonly file: string;
  readonly args: readonly string[];
  readonly windowsVerbatimArguments: boolean;
}

/** The files that a command may mean, in the order to try. */
export function candidateFiles(command: string, cwd: string, env: Environment, platform: NodeJS.Platform): string[] {
  const path = platform === "win32" ? win32 : posix;
  const isBare = path.basename(command) === command;
  const folders = isBare ? (env.PATH ?? "").split(path.delimiter).filter(Boolean) : [cwd];
  if (platform !== "win32") return folders.map((folder) => path.resolve(cwd, folder, command));

  const endings = (env.PATHEXT ?? ".COM;.EXE;.BAT;.CMD").toLowerCase().split(";");
  const names = endings.includes(path.extname(command).toLowerCase()) ? [command] : endings.map((end) => command + end);
  return folders.flatMap((folder) => names.map((name) => path.resolve(cwd, folder.replaceAll('"', ""), name)));
}

const escapeForCmd = (text: string): string => text.replace(/[()[\]%!^"`<>&|;, *?]/g, "^$&");

function quoteForProgram(arg: string): string {
  const escaped = `${arg}"`.replace(/(\\*)("?)/g, (run, slashes: string, quote: string) =>
    quote ? `${slashes}${slashes}\\"` : run,
  );
  return `"${escaped.slice(0, -2)}"`;
}

export function commandLine(
  file: string,
  args: readonly string[],
  env: Environment,
  platform: NodeJS.Platform,
): CommandLine {
  if (platform !== "win32" || !/\.(cmd|bat)$/i.test(file)) return { file, args, windowsVerbatimArguments: false };
  if (args.some((arg) => /[\r\n]/.test(arg))) {
    throw new HushportError("invalid-input", "A .cmd command cannot take an argument with a line break. Use env.");
  }
  // A script's %* is parsed a second time, where a quote inside an argument would end the quoting.
  const isParsedTwice = args.some((arg) => arg.includes('"'));
  const words = args.map((arg) => escapeForCmd(quoteForProgram(arg)));
  const line = [escapeForCmd(file), ...(isParsedTwice ? words.map(escapeForCmd) : words)].join(" ");
  return { file: env.COMSPEC ?? "cmd.exe", args: ["/d", "/s", "/c", `"${line}"`], windowsVerbatimArguments: true };
}
