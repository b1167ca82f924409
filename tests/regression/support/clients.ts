import { Client as ModernClient, StreamableHTTPClientTransport as ModernHttp } from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernStdio } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import {
  CreateMessageRequestSchema,
  ElicitRequestSchema,
  ListRootsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { bin, type Hushport, node } from "./hushport.ts";

const info = { name: "test-agent", version: "1.0.0" };

/** The official 1.x client. */
export const legacyClient = (capabilities = {}) => new Client(info, { capabilities });

/** The official 2.x client, held to revision 2026-07-28. */
export const modernClient = (capabilities = {}) =>
  new ModernClient(info, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } });

export async function overHttp(url: string, token: string, client = legacyClient()) {
  const Transport = client instanceof Client ? StreamableHTTPClientTransport : ModernHttp;
  await client.connect(new Transport(new URL(url), { requestInit: { headers: { authorization: `Bearer ${token}` } } }));
  return Object.assign(client, { [Symbol.asyncDispose]: () => client.close() });
}

export async function overStdio(launch: object, client = legacyClient()) {
  const Transport = client instanceof Client ? StdioClientTransport : ModernStdio;
  await client.connect(new Transport({ command: node, stderr: "ignore", ...launch }));
  return Object.assign(client, { [Symbol.asyncDispose]: () => client.close() });
}

export function overBridge(hushport: Hushport, args: string[], client = legacyClient(), launch = {}) {
  return overStdio({ args: [bin, "stdio", ...args], env: hushport.env, cwd: hushport.userHome, ...launch }, client);
}

export const textOf = (result) => result.content.map((part) => part.text ?? "").join("");

const requestSchemas = {
  "elicitation/create": ElicitRequestSchema,
  "sampling/createMessage": CreateMessageRequestSchema,
  "roots/list": ListRootsRequestSchema,
};

/** Gives a client of either era its answers to a server's requests, by method. */
export function answering(client, handlers: object) {
  for (const [method, handler] of Object.entries(handlers)) {
    client.setRequestHandler(client instanceof Client ? requestSchemas[method] : method, handler);
  }
  return client;
}
