import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { legacyClient, modernClient, overBridge, overHttp } from "../support/clients.ts";
import { fixture, type Hushport, node } from "../support/hushport.ts";

export const usualTools = [
  { name: "read_note", description: "Read a note", annotations: { readOnlyHint: true } },
  { name: "write_note", description: "Write a note" },
  { name: "erase_note", description: "Erase a note" },
];

export async function addServer(hushport: Hushport, id: string, settings = {}, tools: object[] = usualTools) {
  const file = join(hushport.userHome, `${id}.json`);
  const offer = (next: object[]) => writeFileSync(file, JSON.stringify(next));
  offer(tools);
  const args = [fixture("changing-server.mjs"), file];
  await hushport.save({ id, transport: "stdio", command: node, args, ...settings });
  const calls = () => (existsSync(`${file}.calls`) ? readFileSync(`${file}.calls`, "utf8").trim().split("\n") : []);
  return { offer, calls };
}

/** Each way in to the connector `id`. */
export const ways = [
  { title: "/mcp", merged: true },
  { title: "/mcp/ID" },
  { title: "/mcp in 2026-07-28", merged: true, modern: true },
  { title: "the bridge", merged: true, bridge: true },
  { title: "the bridge to one connector", bridge: true },
  { title: "the bridge in 2026-07-28", merged: true, bridge: true, modern: true },
].map(({ title, merged, modern, bridge }) => ({
  title,
  merged,
  modern,
  bridge,
  named: (id: string, name: string) => (merged ? `${id}__${name}` : name),
  async connect(hushport: Hushport, id: string, agent: { name: string; token: string }) {
    const client = modern ? modernClient() : legacyClient();
    const heard: string[] = [];
    client.fallbackNotificationHandler = async ({ method }) => void heard.push(method);
    const connected = bridge
      ? await overBridge(hushport, ["--agent", agent.name, ...(merged ? [] : ["--connector", id])], client)
      : await overHttp(`${hushport.url}/mcp${merged ? "" : `/${id}`}`, agent.token, client);
    return Object.assign(connected, { heard });
  },
}));

let agents = 0;

export async function addAgent(hushport: Hushport, settings = {}) {
  const name = `agent-${agents++}`;
  return { name, token: await hushport.agentToken(name, settings) };
}

export const toolNames = async (client) => (await client.listTools()).tools.map(({ name }) => name);

/** A refusal with the name that was asked for taken out, or "succeeded". */
export const refusal = (attempt: Promise<unknown>, name = "\0") =>
  attempt.then(
    (result) => (result.isError ? JSON.stringify(result) : "succeeded").replaceAll(name, "NAME"),
    (error) => `${error.code} ${error.message}`.replaceAll(name, "NAME"),
  );
