// node echo-server.mjs TOOLS [legacy|modern] [stdio|http]. Over HTTP it wants the bearer token in TOKEN, or a token from
// ISSUER. With STREAMS, each answer is an event stream.
import { textOfLength, toolsOfCount } from "../support/content.mjs";
import { splitLines } from "../support/lines.mjs";

const [toolCount, era = "legacy", transport = "stdio"] = process.argv.slice(2);
const serverInfo = { name: "echo", version: "1.0.0" };
const capabilities = { tools: {}, prompts: {}, resources: {} };
const cacheable = era === "modern" ? { ttlMs: 60_000, cacheScope: "private" } : {};
const text = (value) => ({ type: "text", text: value });

const openings = {
  legacy: { initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities, serverInfo }) },
  modern: {
    "server/discover": () => ({
      supportedVersions: ["2026-07-28"],
      capabilities,
      _meta: { "io.modelcontextprotocol/serverInfo": serverInfo },
      ...cacheable,
    }),
  },
};

const methods = {
  ...openings[era],
  ping: () => ({}),
  "tools/list": () => ({ tools: toolsOfCount(Number(toolCount)), ...cacheable }),
  "tools/call": ({ name, arguments: input }) => ({
    content: [text(name === "large" ? textOfLength(input.length) : input.text)],
  }),
  "prompts/list": () => ({ prompts: [{ name: "greet", arguments: [{ name: "text" }] }], ...cacheable }),
  "prompts/get": ({ arguments: input }) => ({ messages: [{ role: "user", content: text(input.text) }] }),
  "resources/list": () => ({ resources: [{ uri: "bench://notes", name: "notes" }], ...cacheable }),
  "resources/templates/list": () => ({ resourceTemplates: [], ...cacheable }),
  "resources/read": ({ uri }) => ({ contents: [{ uri, text: textOfLength(1000) }], ...cacheable }),
};

function answer(json) {
  const { id, method, params } = JSON.parse(json);
  if (id === undefined || method === undefined) return undefined;
  const result = methods[method]?.(params);
  if (result && era === "modern") result.resultType = "complete";
  const outcome = result ? { result } : { error: { code: -32601, message: "Method not found" } };
  return JSON.stringify({ jsonrpc: "2.0", id, ...outcome });
}

function serveStdio() {
  let output = "";
  const read = splitLines((line) => {
    const reply = answer(line);
    if (reply) output += `${reply}\n`;
  });
  process.stdin.on("data", (chunk) => {
    read(chunk);
    if (output) process.stdout.write(output);
    output = "";
  });
}

async function serveHttp() {
  const { serveJson } = await import("./json-http.mjs");
  const { TOKEN, ISSUER, STREAMS } = process.env;
  const isGranted = (header) => (ISSUER ? header?.startsWith("Bearer access-") : header === `Bearer ${TOKEN}`);
  serveJson((body, reply, { url, method, headers }) => {
    if (ISSUER && url.startsWith("/.well-known/oauth-protected-resource")) {
      return reply(200, JSON.stringify({ resource: `http://${headers.host}/mcp`, authorization_servers: [ISSUER] }));
    }
    if (!isGranted(headers.authorization)) return reply(401, "{}", { "www-authenticate": "Bearer" });
    if (method !== "POST") return reply(405);
    const json = answer(body);
    if (json && STREAMS)
      return reply(200, `event: message\ndata: ${json}\n\n`, { "content-type": "text/event-stream" });
    reply(json ? 200 : 202, json);
  });
}

await (transport === "http" ? serveHttp() : serveStdio());
