import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "./clients.ts";
import { collect, fixture, type Hushport, node, until } from "./hushport.ts";

/** Starts one of era-server.mjs's HTTP kinds. */
export async function httpServer(kind: string, port = 0) {
  const { child, output, exited } = collect(spawn(node, [fixture("era-server.mjs"), kind, String(port)]));
  const url = await until(() => output.stdout.trim(), `${kind} to listen`);
  const stop = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  return { url, [Symbol.asyncDispose]: stop };
}

export async function listening(server) {
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}/mcp`, [Symbol.dispose]: () => server.close() };
}

/** A connector for unruly-server.mjs, and the pids of its starts so far. */
export function unruly(hushport: Hushport, id: string, habits: string[] = [], settings: object = {}) {
  const STARTS = join(hushport.userHome, `${id}.starts`);
  const TOOLS = join(hushport.userHome, `${id}.tools`);
  const args = [fixture("unruly-server.mjs"), ...habits];
  return {
    connector: { id, transport: "stdio", command: node, args, env: { STARTS, TOOLS }, ...settings },
    starts: () => (existsSync(STARTS) ? readFileSync(STARTS, "utf8").trim().split("\n").map(Number) : []),
    listAlso: (names: string[]) => Bun.write(TOOLS, JSON.stringify(names)),
  };
}

export function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");
  } catch {
    return false;
  }
}

export const callText = async (client, name: string, args = {}) =>
  textOf(await client.callTool({ name, arguments: args }));

export const callJson = async (client, name: string, args = {}) => JSON.parse(await callText(client, name, args));

export const toolNames = async (client) => (await client.listTools()).tools.map(({ name }) => name);

export function hearing(client) {
  const heard = [];
  client.fallbackNotificationHandler = async (message) => void heard.push(message);
  return { client, heard, has: (method: string) => heard.some((message) => message.method === method) };
}

/** One raw JSON-RPC exchange with the gateway. */
export async function post(url: string, token: string, body: unknown, headers = {}) {
  const response = await fetch(url, {
    method: "POST",
    headers: {
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      accept: "application/json",
      ...headers,
    },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
  const text = await response.text();
  return { status: response.status, headers: response.headers, body: text ? JSON.parse(text) : undefined };
}

export const rpc = (method: string, params?: object, id: unknown = 1) => ({ jsonrpc: "2.0", id, method, params });
