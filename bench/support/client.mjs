import { splitLines } from "./lines.mjs";
import { httpPool } from "./wire.mjs";

const LEGACY = "2025-06-18";
const MODERN = "2026-07-28";
const ANSWER_MS = 180_000;
const clientInfo = { name: "bench", version: "1.0.0" };
const modernMeta = {
  "io.modelcontextprotocol/protocolVersion": MODERN,
  "io.modelcontextprotocol/clientInfo": clientInfo,
  "io.modelcontextprotocol/clientCapabilities": {},
};
const POST_HEADERS = "content-type: application/json\r\naccept: application/json, text/event-stream\r\n";

const eventData = (line) => (line.startsWith("data:") ? line.slice(5).trim() : "");

/** `open` makes a transport, which hands each message's text to `receive`. */
async function connect(open, modern = false) {
  const waiting = new Map();
  let lastId = 0;
  let idAtLastLook = 0;

  function receive(text) {
    const message = JSON.parse(text);
    if (message.method !== undefined) return;
    const { resolve, reject } = waiting.get(message.id);
    waiting.delete(message.id);
    if (message.result) resolve(message.result);
    else reject(new Error(text.slice(0, 300)));
  }

  const transport = await open(receive);
  const watchdog = setInterval(() => {
    for (const [id, { reject }] of waiting) if (id <= idAtLastLook) reject(new Error("No answer came"));
    idAtLastLook = lastId;
  }, ANSWER_MS).unref();

  async function request(method, params = {}) {
    const id = ++lastId;
    const answered = new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
    const message = { jsonrpc: "2.0", id, method, params: modern ? { ...params, _meta: modernMeta } : params };
    return (await Promise.all([answered, transport.send(message)]))[0];
  }

  if (modern) await request("server/discover");
  else {
    await request("initialize", { protocolVersion: LEGACY, capabilities: {}, clientInfo });
    await transport.send({ jsonrpc: "2.0", method: "notifications/initialized" });
  }

  function close() {
    clearInterval(watchdog);
    return transport.close();
  }

  return { request, close };
}

function modernHeaders({ method, params }) {
  const name = params.name ?? params.uri;
  return `mcp-method: ${method}\r\n${name ? `mcp-name: ${name}\r\n` : ""}`;
}

export function overHttp({ port, path = "/mcp", token, modern }) {
  return connect((receive) => {
    const pool = httpPool(port);
    const fixed = `${POST_HEADERS}mcp-protocol-version: ${modern ? MODERN : LEGACY}\r\n`;
    let headers = token ? `${fixed}authorization: Bearer ${token}\r\n` : fixed;
    async function send(message) {
      const all = modern ? headers + modernHeaders(message) : headers;
      const { head, text } = await pool.send("POST", path, all, JSON.stringify(message));
      if (message.method === "initialize") headers += /^mcp-session-id: .*\r\n/im.exec(`${head}\r\n`)?.[0] ?? "";
      if (message.id === undefined) return;
      if (text.startsWith("{")) receive(text);
      else text.split("\n").map(eventData).filter(Boolean).forEach(receive);
    }
    return { send, close: pool.close };
  }, modern);
}

/** The older HTTP+SSE transport. */
export function overSse({ port, path = "/sse" }) {
  return connect(async (receive) => {
    const pool = httpPool(port);
    const endpoint = await new Promise((resolve, reject) => {
      const read = splitLines((line) => {
        const data = eventData(line);
        if (data.startsWith("{")) receive(data);
        else if (data) resolve(data);
      });
      pool.send("GET", path, "accept: text/event-stream\r\n", "", read).catch(reject);
    }).catch((error) => {
      pool.close();
      throw error;
    });
    return { send: (message) => pool.send("POST", endpoint, POST_HEADERS, JSON.stringify(message)), close: pool.close };
  });
}

/** Takes a process from startNode. */
export function overStdio({ child, ended, stop }) {
  const connected = connect((receive) => {
    child.stdout.on("data", splitLines(receive));
    return { send: (message) => void child.stdin.write(`${JSON.stringify(message)}\n`), close: stop };
  });
  return Promise.race([connected, ended]);
}
