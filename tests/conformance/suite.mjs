import { execFile, execSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { root } from "./product.mjs";

export const REVISIONS = ["2025-11-25", "2026-07-28"];

const dependencies = { "@modelcontextprotocol/conformance": "0.2.0-alpha.12", node: "22.24.0" };
const folder = join(root, ".cache", "conformance");
const suite = join(folder, "node_modules/@modelcontextprotocol/conformance");
const node22 = join(folder, "node_modules/node/bin", process.platform === "win32" ? "node.exe" : "node");

/** Apart from the workspace, so that the suite's Node 22 never shadows the Node that runs Hushport. */
export function installSuite() {
  const manifest = JSON.stringify({ private: true, dependencies, allowScripts: { node: true } });
  const stamp = join(folder, "installed.json");
  if (existsSync(stamp) && existsSync(node22) && readFileSync(stamp, "utf8") === manifest) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), manifest);
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => name !== "npm_config_local_prefix"));
  execSync("npm install --no-audit --no-fund", { cwd: folder, env, stdio: ["ignore", 2, 2] });
  writeFileSync(stamp, manifest);
}

export function requiredScenarios() {
  return ["server", "client"].flatMap((side) =>
    REVISIONS.flatMap((revision) => {
      const names = parse(readFileSync(join(suite, "requirements", `${revision}.yaml`), "utf8"))[side];
      return names.map((name) => ({ side, revision, name }));
    }),
  );
}

function readResult(results, name) {
  const path = readdirSync(results, { recursive: true }).find((found) => found.endsWith(name));
  return path && readFileSync(join(results, path), "utf8");
}

/** What went wrong, a line each. A warning counts, and so does a run in which nothing was checked. */
export async function runScenario({ side, revision, name }, args, env = {}) {
  const results = join(root, "out", "conformance", `${side}-${revision}`, name.replace("/", "-"));
  rmSync(results, { recursive: true, force: true });
  mkdirSync(results, { recursive: true });
  const command = [join(suite, "dist/index.js"), side, "--scenario", name, "--spec-version", revision, "-o", results];
  const options = { env: { ...process.env, ...env }, timeout: 120_000, maxBuffer: 2 ** 26 };
  const { error, stderr } = await new Promise((done) =>
    execFile(node22, [...command, ...args], options, (error, _stdout, stderr) => done({ error, stderr })),
  );
  const checks = JSON.parse(readResult(results, "checks.json") ?? "[]");
  const problems = checks
    .filter(({ status }) => status === "FAILURE" || status === "WARNING")
    .map((check) => `${check.status} ${check.id}: ${check.errorMessage ?? check.description}`);
  if (!checks.some(({ status }) => status === "SUCCESS")) problems.push("No check succeeded.");
  const said = (readResult(results, "stderr.txt") ?? stderr).trim();
  if (error && (said || problems.length === 0)) problems.push(`The suite exited ${error.code}. ${said}`);
  return problems;
}
