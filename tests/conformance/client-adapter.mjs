// Plays the person and the agent. Whatever the scenario's servers receive, but for the browser's visit, Hushport sent.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { api, bin } from "./product.mjs";

const COMMAND_MS = 25_000;
const METADATA_DOCUMENT = "https://conformance-test.local/client-metadata.json";

const product = JSON.parse(process.env.CONFORMANCE_PRODUCT);
const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
const revision = process.env.MCP_CONFORMANCE_PROTOCOL_VERSION;
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const id = `scenario-${process.pid}`;

function hushport(args, input = "") {
  const env = { ...product.env, BROWSER: join(import.meta.dirname, "browser.mjs") };
  const { status, stderr } = spawnSync(process.execPath, [bin, ...args], { env, input, timeout: COMMAND_MS });
  if (status !== 0)
    throw new Error(`hushport ${args[0]} exited ${status}: ${String(stderr).trim().split("\n").at(-1)}`);
}

function actAsPerson() {
  if (context.client_id) {
    hushport(["login", id, "--client-id", context.client_id, "--client-secret"], context.client_secret);
  }
  if (scenario === "auth/basic-cimd") hushport(["login", id, "--client-metadata-url", METADATA_DOCUMENT]);
  hushport(["call", `${id}.test-tool`]);
}

function exampleCall({ name, inputSchema: { properties = {}, required = [] } }) {
  const example = (key) => (properties[key].type === "number" ? 2 : "example");
  return { name, arguments: Object.fromEntries(required.map((key) => [key, example(key)])) };
}

async function actAsAgent() {
  const capabilities = { elicitation: { form: { applyDefaults: true } }, sampling: {}, roots: {} };
  const versionNegotiation = { mode: revision < "2026" ? "legacy" : { pin: revision } };
  const agent = new Client({ name: "conformance-agent", version: "1.0.0" }, { capabilities, versionNegotiation });
  agent.setRequestHandler("elicitation/create", () => ({ action: "accept", content: {} }));
  agent.setRequestHandler("roots/list", () => ({ roots: [] }));
  const requestInit = { headers: { authorization: `Bearer ${product.agentToken}` } };
  await agent.connect(new StreamableHTTPClientTransport(new URL(`${product.url}/mcp/${id}`), { requestInit }));
  try {
    // The SDK's own listTools drops invalid tools, which would hide a failure of Hushport to do so.
    const offered = agent.getServerCapabilities();
    const { tools } = offered.tools ? await agent.request({ method: "tools/list", params: {} }) : { tools: [] };
    if (scenario === "json-schema-ref-no-deref") return;
    if (context.toolCalls) await agent.listTools();
    for (const call of context.toolCalls ?? tools.map(exampleCall)) {
      const result = await agent.callTool(call);
      if (result.isError) throw new Error(`${call.name}: ${JSON.stringify(result.content)}`);
    }
    for (const { uri } of offered.resources ? (await agent.listResources()).resources : []) {
      await agent.readResource({ uri });
    }
    for (const { name } of offered.prompts ? (await agent.listPrompts()).prompts : []) await agent.getPrompt({ name });
  } finally {
    await agent.close();
  }
}

await api(product, "POST", "connectors", { id, transport: "http", url: process.argv.at(-1) });
try {
  await (scenario.startsWith("auth/") ? actAsPerson() : actAsAgent());
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await api(product, "DELETE", `connectors?id=${id}`);
}
