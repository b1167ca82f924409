import { resolve } from "node:path";
import { build } from "./support/project.mjs";
import { root } from "./support/run.mjs";

// npm runs this before it packs or installs from git, which need a build, and on a plain install here, which does not.
const { HUSHPORT_INSTALLING, INIT_CWD = root, npm_command, npm_config_global } = process.env;
const isHere = resolve(INIT_CWD).startsWith(root) && npm_config_global !== "true";
if (!HUSHPORT_INSTALLING && !(isHere && ["install", "ci"].includes(npm_command))) build();
