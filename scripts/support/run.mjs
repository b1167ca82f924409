import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

export const root = join(import.meta.dirname, "../..");

/** Runs a program in the foreground, and ends this script with its status if it fails. */
export function run(command, args, { cwd = ".", env = {}, ...options } = {}) {
  const { status, error } = spawnSync(command, args, {
    cwd: join(root, cwd),
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1", DO_NOT_TRACK: "1", ...env },
    stdio: "inherit",
    ...options,
  });
  if (error) console.error(`Cannot run ${command} (${error.code}).`);
  if (status !== 0) process.exit(status ?? 1);
}

export const node = (args, options) => run(process.execPath, args, options);

export const npm = (args, options) => run("npm", args, { shell: process.platform === "win32", ...options });

/** The file behind an installed package's command. */
export function binOf(name, command = name, from = ".") {
  const manifest = createRequire(join(root, from, "package.json")).resolve(`${name}/package.json`);
  const { bin } = JSON.parse(readFileSync(manifest, "utf8"));
  return join(dirname(manifest), bin[command] ?? bin);
}
