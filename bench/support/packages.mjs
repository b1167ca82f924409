import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./processes.mjs";

/** Installs exact versions under .cache/, with no install scripts. Answers with a way to find each one's program. */
export function install(name, dependencies) {
  const folder = join(root, ".cache", name);
  const manifestPath = (packageName) => join(folder, "node_modules", packageName, "package.json");
  const manifest = (packageName) => JSON.parse(readFileSync(manifestPath(packageName), "utf8"));
  const isThere = ([packageName, version]) =>
    existsSync(manifestPath(packageName)) && manifest(packageName).version === version;
  if (!Object.entries(dependencies).every(isThere)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies }));
    execSync("npm install --ignore-scripts --no-audit --no-fund --prefix .", { cwd: folder, stdio: ["ignore", 2, 2] });
  }
  return (packageName) => join(folder, "node_modules", packageName, Object.values(manifest(packageName).bin)[0]);
}
