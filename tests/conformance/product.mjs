import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";

export const root = resolve(import.meta.dirname, "../..");
export const bin = join(root, JSON.parse(readFileSync(join(root, "package.json"), "utf8")).bin.hushport);

/** `path` follows /api/agent/. */
export async function api({ url, adminToken }, method, path, body) {
  const headers = { authorization: `Bearer ${adminToken}`, "content-type": "application/json" };
  const response = await fetch(`${url}/api/agent/${path}`, { method, headers, body: body && JSON.stringify(body) });
  const answer = await response.json();
  if (answer.error) throw new Error(`${path}: ${answer.error.message}`);
  return answer;
}

/** The built product under this Node, in a temporary home, with one agent. */
export async function startProduct() {
  const home = mkdtempSync(join(tmpdir(), "hushport-conformance-"));
  const { PATH, SystemRoot } = process.env;
  const env = { PATH, SystemRoot, HOME: home, USERPROFILE: home, HUSHPORT_HOME: home, HUSHPORT_PORT: "0" };
  const child = spawn(process.execPath, [bin, "serve"], { env, stdio: ["ignore", "ignore", "inherit"] });
  const exited = once(child, "exit");
  async function close() {
    child.kill();
    await exited;
    rmSync(home, { recursive: true, force: true });
  }
  try {
    while (!existsSync(join(home, "runtime.json"))) {
      if (child.exitCode !== null || child.signalCode) throw new Error("Hushport did not start.");
      await setTimeout(20);
    }
    const runtime = JSON.parse(readFileSync(join(home, "runtime.json"), "utf8"));
    const { token } = await api(runtime, "POST", "agents", { name: "conformance" });
    return { ...runtime, env, agentToken: token, close };
  } catch (error) {
    await close();
    throw error;
  }
}
