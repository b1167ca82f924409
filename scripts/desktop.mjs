import { join } from "node:path";
import { build, install } from "./support/project.mjs";
import { binOf, node, root } from "./support/run.mjs";
import { stage } from "./support/stage.mjs";

const [action, ...args] = process.argv.slice(2);
const staged = join(root, "out/desktop");

function runTool(name, toolArgs) {
  install("electron");
  node([binOf(name, name, "electron"), ...toolArgs], { cwd: "electron", env: { ELECTRON_RUN_AS_NODE: undefined } });
}

if (action === "check") {
  install();
  install("electron");
  node([binOf("typescript", "tsc"), "-p", "electron"]);
} else {
  build();
  await stage(staged);
  if (action === "run") runTool("electron", [join(staged, "app"), ...args]);
  else if (action === "dist") runTool("electron-builder", ["--publish", "never", ...args]);
  else console.log(`Staged in ${staged}`);
}
