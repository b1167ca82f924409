// Plays the person and the agent. Whatever the scenario's servers receive, but for the browser's visit, Hushport sent.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { api } from "./product.mjs";

const MAX_SIGN_INS = 3;
const METADATA_DOCUMENT = "https://conformance-test.local/client-metadata.json";

const product = JSON.parse(process.env.CONFORMANCE_PRODUCT);
const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
const revision = process.env.MCP_CONFORMANCE_PROTOCOL_VERSION;
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const id = `scenario-${process.pid}`;

async function browse(address) {
  for (let url = new URL(address); url; ) {
    if (!["localhost", "127.0.0.1"].includes(url.hostname)) throw new Error(`${url.host} is not on loopback.`);
    const location = (await fetch(url, { redirect: "manual" })).headers.get("location");
    url = location && new URL(location, url);
  }
}

async function signIn() {
  const { authorizationUrl } = await api(product, "POST", "connectors/login", {
    id,
    clientId: context.client_id,
    clientSecret: context.client_secret,
    clientMetadataUrl: scenario === "auth/basic-cimd" ? METADATA_DOCUMENT : undefined,
  });
  if (!authorizationUrl) return;
  await Promise.all([api(product, "POST", "connectors/login/wait", { id }), browse(authorizationUrl)]);
}

let signIns = 0;
async function signingInWhenAsked(path, body) {
  try {
    return await api(product, "POST", path, body);
  } catch (error) {
    if (error.code !== "auth-required" || signIns++ === MAX_SIGN_INS) throw error;
    await signIn();
    return signingInWhenAsked(path, body);
  }
}

async function actAsPerson() {
  await signingInWhenAsked("connectors/test", { id });
  await signingInWhenAsked("connectors/call", { id, tool: "test-tool", args: {} });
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
