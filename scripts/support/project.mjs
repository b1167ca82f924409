import { readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { whenChanged } from "./freshness.mjs";
import { licencesOf } from "./licences.mjs";
import { binOf, node, npm, root } from "./run.mjs";

export const hushport = join(root, "services/agent-runtime/dist/hushport.js");

// Progress goes to stderr, as stdout may be `npm pack`'s answer.
const toStderr = { stdio: ["ignore", 2, 2] };

export function install(workspace = ".") {
  const folder = join(root, workspace);
  whenChanged({ folder, inputs: ["package-lock.json"], stamp: "node_modules/.hushport-stamp" }, () => {
    // Spelled out, as a global install from git, or NODE_ENV=production, passes on the opposite.
    const local = ["--global=false", "--location=project", "--include=dev", "--dry-run=false"];
    npm(["install", "--no-save", "--no-audit", "--no-fund", ...local], {
      ...toStderr,
      cwd: workspace,
      env: { HUSHPORT_INSTALLING: "1" },
    });
  });
}

/** Keeps, beside the built app, only those files of Next.js that serving it needs. */
function keepTracedModules() {
  const built = join(root, "frontend/.next");
  const modules = join(built, "node_modules");
  rmSync(modules, { recursive: true, force: true });
  renameSync(join(built, "standalone/node_modules"), modules);
  const imageOptimizer = ["sharp", "@img", "detect-libc"].map((name) => join(modules, name));
  for (const path of [join(built, "standalone"), ...imageOptimizer]) rmSync(path, { recursive: true, force: true });
  const scoped = (name) => (name.startsWith("@") ? readdirSync(join(modules, name)).map((n) => join(name, n)) : [name]);
  const names = readdirSync(modules).flatMap(scoped);
  writeFileSync(join(built, "LICENSES.txt"), licencesOf(names.map((name) => join(root, "node_modules", name))));
}

export function build({ force = false } = {}) {
  install();
  const shared = ["package.json", "package-lock.json", "tsconfig.base.json", "scripts/support"];
  const runtime = [...shared, ...["src", "build.mjs", "loader.cjs"].map((name) => `services/agent-runtime/${name}`)];
  const app = readdirSync(join(root, "frontend")).filter((name) => !/^(\.|node_modules$|cache$|next-env)/.test(name));
  whenChanged({ folder: root, force, inputs: runtime, stamp: "services/agent-runtime/dist/.stamp" }, () => {
    console.error("Building the runtime…");
    node(["build.mjs"], { ...toStderr, cwd: "services/agent-runtime" });
  });
  const inputs = [...runtime, ...app.map((name) => join("frontend", name))];
  whenChanged({ folder: root, force, inputs, stamp: "frontend/.next/.stamp" }, () => {
    console.error("Building the app…");
    const env = { NODE_ENV: "production", NEXT_PRIVATE_STANDALONE: "1" };
    node([binOf("next", "next", "frontend"), "build"], { ...toStderr, cwd: "frontend", env });
    keepTracedModules();
  });
}
