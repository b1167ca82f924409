import { afterAll, beforeAll, expect, setDefaultTimeout, test } from "bun:test";
import { splitLines } from "@hushport/agent-runtime/protocol/lines";
import { until } from "../regression/support/hushport.ts";
import { rpc } from "../regression/support/servers.ts";
import { garbage, request, samples } from "./support/messages.ts";
import { inTime, sized, TIME_LIMIT_MS } from "./support/plan.ts";
import { SECRET, startRig, stdioPuppet } from "./support/rig.ts";

setDefaultTimeout(TIME_LIMIT_MS);

const RUNS = sized(250, 5_000);
const INTERNAL_ERROR = -32603;
const isListen = ({ method }) => method === "subscriptions/listen";
let rig: Awaited<ReturnType<typeof startRig>>;

beforeAll(async () => (rig = await startRig([stdioPuppet("it")])));
afterAll(() => rig[Symbol.asyncDispose]());

function checkAnswers(text: string, sent: unknown) {
  for (const answer of [JSON.parse(text)].flat()) {
    const isSound = answer.jsonrpc === "2.0" && answer.error?.code !== INTERNAL_ERROR;
    if (!isSound || [SECRET, rig.token].some((secret) => text.includes(secret))) {
      throw new Error(`${text.slice(0, 300)} in answer to ${JSON.stringify(sent)?.replace(/x{99,}/g, "x…")}`);
    }
  }
}

async function send(path: string, body: string | Buffer, extra = {}) {
  const headers = { authorization: `Bearer ${rig.token}`, "content-type": "application/json", ...extra };
  const response = await inTime(fetch(rig.url + path, { method: "POST", headers, body }), String(body).slice(0, 500));
  expect(response.status).toBeLessThan(500);
  if (response.headers.get("content-type") === "text/event-stream") return response.body.cancel();
  const text = await response.text();
  if (text) checkAnswers(text, String(body));
  return text ? JSON.parse(text) : response.status;
}

function modernHeaders({ method, params }) {
  const name = method === "resources/read" ? params.uri : params.name;
  if (params._meta?.["io.modelcontextprotocol/protocolVersion"] !== "2026-07-28") return {};
  const named = typeof name === "string" && /^[!-~]{1,99}$/.test(name) && { "mcp-name": name };
  return { "mcp-protocol-version": "2026-07-28", "mcp-method": method, ...named };
}

function startBridge() {
  const { child } = rig.start(["stdio", "--agent", "tester"]);
  const lines: string[] = [];
  const read = splitLines({ line: (line) => lines.push(line), oversized: () => lines.push("oversized") });
  child.stdout.on("data", (text) => read(Buffer.from(text)));
  const answersTo = (id) => lines.filter((line) => line.startsWith(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},`));
  async function ask(message) {
    child.stdin.write(`${JSON.stringify(message)}\n`);
    await until(() => answersTo(message.id).length > 0 || child.exitCode !== null, `an answer to ${message.method}`);
    expect([child.exitCode, message]).toEqual([null, message]);
  }
  return { child, lines, answersTo, ask, [Symbol.dispose]: () => child.kill() };
}

test("over HTTP each request gets its own answer, and anything else a refusal", async () => {
  for (const [id, message] of samples(request, RUNS).entries()) {
    const answer = await send(id % 2 ? "/mcp" : "/mcp/it", JSON.stringify({ ...message, id }), modernHeaders(message));
    if (answer || !isListen(message)) expect(answer.id).toBe(id);
  }
  for (const bytes of samples(garbage, RUNS)) await send("/mcp", bytes);
  expect([await rig.call("it__echo", { text: "alive" }), rig.faults()]).toEqual(["alive", []]);
});

test("through the bridge each request gets one answer, whatever lies between them", async () => {
  using bridge = startBridge();
  const noise = samples(garbage, RUNS);
  const sent = samples(request, RUNS).map((message, at) => ({ ...message, id: `request ${at}` }));
  const awaited = [];
  for (const [at, message] of sent.entries()) {
    bridge.child.stdin.write(Buffer.concat([noise[at], Buffer.from("\n")]));
    // A second initialize ends the session's open calls, so it waits its turn.
    if (message.method === "initialize" || at % 50 === 0 || at === RUNS - 1) {
      await bridge.ask(rpc("ping", {}, `ping ${at}`));
      for (const { id } of awaited.splice(0)) await until(() => bridge.answersTo(id).length, id);
    }
    bridge.child.stdin.write(`${JSON.stringify(message)}\n`);
    if (!isListen(message)) awaited.push(message);
  }
  for (const { id } of awaited) await until(() => bridge.answersTo(id).length, id);
  const byId = new Map(sent.map((message) => [message.id, message]));
  const ids = bridge.lines.map((line) => JSON.parse(line).id);
  const own = ids.filter((id) => byId.has(id));
  for (const [at, line] of bridge.lines.entries()) if (byId.has(ids[at])) checkAnswers(line, byId.get(ids[at]));
  expect([new Set(own).size, rig.faults()]).toEqual([own.length, []]);
  expect(bridge.lines.join()).not.toContain(SECRET);
});

test("ids of any spelling are answered once, also when the runtime restarts", async () => {
  using bridge = startBridge();
  const answered = [1.5, 1e21, 'a"b', "back\\slash", "a,b", "é\n", "x".repeat(400)];
  bridge.child.stdin.write(`${JSON.stringify(rpc("tools/call", { name: "it__hang" }, 1))}\n`);
  for (const id of answered) await bridge.ask(rpc("ping", {}, id));
  await rig.run(["restart"]);
  await bridge.ask(rpc("ping", {}, "last"));
  expect([1, ...answered].map((id) => bridge.answersTo(id).length)).toEqual([1, ...answered].map(() => 1));
});
