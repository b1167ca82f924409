import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { build } from "./support/project.mjs";
import { root } from "./support/run.mjs";

const { env } = process;
const isGlobal = env.npm_config_global === "true" || env.npm_config_location === "global";
const isInstallHere = !isGlobal && /^(install|ci)$/.test(env.npm_command) && resolve(env.INIT_CWD).startsWith(root);
const isNestedInstall = env.HUSHPORT_INSTALLING || env._PACOTE_NO_PREPARE_;

// To prepare a git URL, npm runs an install in a temporary clone, and passes --global on to it. That puts a link to
// the clone where the package is about to be unpacked, so the package would vanish with the clone.
function undoLinkToClone() {
  const installed = join(
    env.npm_config_global_prefix,
    process.platform === "win32" ? "" : "lib",
    "node_modules/hushport",
  );
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync(root)) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

if (!isInstallHere && !isNestedInstall) {
  if (isGlobal && basename(root).startsWith("git-clone")) undoLinkToClone();
  build();
}
