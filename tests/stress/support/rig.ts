import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { collect, Hushport, node, until } from "../../regression/support/hushport.ts";
import { post, rpc } from "../../regression/support/servers.ts";
import { inTime } from "./plan.ts";

const program = (name: string) => join(import.meta.dirname, "../programs", name);

export const SECRET = "made-up-7Kq2Vx9Lm4Zt8Rb3";
export const isLinux = process.platform === "linux";

export function stdioPuppet(id: string, settings: object = {}) {
  const args = [program("puppet-server.mjs"), "stdio"];
  return { id, transport: "stdio", command: node, args, env: { API_KEY: SECRET }, ...settings };
}

export async function httpPuppet(id: string, port = 0) {
  const { child, output, exited } = collect(spawn(node, [program("puppet-server.mjs"), "http", String(port)]));
  const url = await until(() => output.stdout.trim() || child.exitCode, "the puppet to listen");
  if (typeof url !== "string") throw new Error(output.stderr);
  return {
    connector: { id, transport: "http", url, headers: { "X-Key": SECRET } },
    port: Number(new URL(url).port),
    exited,
    async [Symbol.asyncDispose]() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}

/** A runtime under a cap on its heap, with these connectors and one agent. */
export async function startRig(connectors: object[], hushport = new Hushport(), heapMb = 256) {
  const NODE_OPTIONS = `--max-old-space-size=${heapMb} --expose-gc --require ${JSON.stringify(program("gauge.cjs"))}`;
  const { child, output } = await hushport.serve([], { env: { NODE_OPTIONS } });
  for (const connector of connectors) await hushport.save(connector);
  const token = await hushport.agentToken();
  const { url } = hushport;
  const readings = () => output.stdout.match(/(?<=^gauge ).*(?=\n)/gm) ?? [];

  return Object.assign(hushport, {
    token,
    /** The text of a tool's result, or of the error in its place. */
    async call(name: string, args: object = {}): Promise<string> {
      const { body } = await inTime(post(`${url}/mcp`, token, rpc("tools/call", { name, arguments: args })), name);
      return body.error?.message ?? body.result.content?.[0]?.text;
    },
    /** The runtime survives an uncaught error, and says so on stderr. */
    faults: () => [
      ...(output.stderr.match(/Unexpected .*|FATAL.*/g) ?? []),
      ...((child.exitCode ?? child.signalCode) ? ["ended"] : []),
    ],
    descriptors: () => readdirSync(`/proc/${child.pid}/fd`).length,
    children: () => readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8").split(" ").length - 1,
    async memoryMb() {
      const before = readings().length;
      child.kill("SIGUSR2");
      const { heapUsed, external, rss } = JSON.parse(await until(() => readings()[before], "a reading"));
      return { live: Math.round((heapUsed + external) / 1e5) / 10, resident: Math.round(rss / 1e6) };
    },
  });
}
