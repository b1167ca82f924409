// A server that answers with whatever bytes its caller asks for: `stdio`, or `http [PORT]`.
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text as textOf } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const [kind, port = 0] = process.argv.slice(2);
const tools = ["echo", "crash", "hang", "freeze", "raw"].map((name) => ({ name, inputSchema: { type: "object" } }));
const reply = (id, result) => JSON.stringify({ jsonrpc: "2.0", id, result });
const say = (id, text) => reply(id, { content: [{ type: "text", text }] });
let frozenUntil = 0;

/** In `text`, $ID is the request's id and $ANSWER a whole answer to it. `last` follows the repeats. */
async function pour(output, id, { text, repeat = 1, last = "", forMs = 60_000 }) {
  const fill = (template) => template.replaceAll("$ID", id).replaceAll("$ANSWER", say(id, "done"));
  const perBlock = Math.min(repeat, Math.ceil(65_536 / (text.length || 1)));
  const block = fill(text).repeat(perBlock);
  const deadline = Date.now() + forMs;
  for (let sent = 0; sent < repeat && Date.now() < deadline && !output.destroyed; sent += perBlock) {
    if (!output.write(block)) await once(output, "drain");
  }
  output.write(fill(last));
}

async function handle({ id, method, params }, send, raw) {
  const { name, arguments: args = {} } = params ?? {};
  if (id === undefined || !method) return;
  if (method === "initialize") {
    const serverInfo = { name: "puppet", version: "1" };
    send(reply(id, { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo }));
  } else if (method === "tools/list") send(reply(id, { tools }));
  else if (method !== "tools/call")
    send(JSON.stringify({ jsonrpc: "2.0", id, error: { code: -32601, message: "No" } }));
  else if (name === "echo") {
    if (Number.isInteger(args.ms)) await sleep(args.ms);
    send(say(id, typeof args.text === "string" ? args.text : ""));
  } else if (name === "crash") process.exit(3);
  else if (name === "freeze") frozenUntil = Date.now() + args.ms;
  else if (name === "raw") await raw(id, args);
}

if (kind === "stdio") {
  const send = (line) => process.stdout.write(`${line}\n`);
  async function raw(id, args) {
    await pour(process[args.stream ?? "stdout"], id, args);
    if (args.stream) send(say(id, "done"));
  }
  const lines = createInterface({ input: process.stdin });
  lines.on("line", (line) => Date.now() > frozenUntil && handle(JSON.parse(line), send, raw));
  lines.on("close", () => process.exit());
} else {
  const server = createServer(async (request, response) => {
    const body = await textOf(request).catch(() => "{}");
    if (Date.now() < frozenUntil) return;
    if (request.method !== "POST") return response.writeHead(405).end();
    const message = JSON.parse(body);
    if (message.id === undefined || !message.method) return response.writeHead(202).end();
    const send = (json) => response.writeHead(200, { "content-type": "application/json" }).end(json);
    await handle(message, send, async (id, args) => {
      response.writeHead(args.status ?? 200, { "content-type": args.type ?? "text/event-stream" });
      await pour(response, id, args).catch(() => {});
      if (!args.staysOpen) response.end();
    });
  });
  server.listen(Number(port), "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
  process.stdin.on("end", () => process.exit()).resume();
}
