import { afterAll, beforeAll, expect, test } from "bun:test";
import { readdirSync, statSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { overHttp, textOf } from "../support/clients.ts";
import { Hushport, until } from "../support/hushport.ts";
import { callJson, callText, post, rpc, unruly } from "../support/servers.ts";

const MiB = 2 ** 20;
// Any of these floods, kept in memory, would pass this cap and end the runtime.
const hushport = new Hushport({ NODE_OPTIONS: "--max-old-space-size=256" });
const server = unruly(hushport, "it");
let token: string;
let url: string;

beforeAll(async () => {
  await hushport.serve();
  await hushport.save(server.connector);
  token = await hushport.agentToken();
  url = `${hushport.url}/mcp/it`;
});
afterAll(() => hushport[Symbol.asyncDispose]());

const call = (name, args) => post(url, token, rpc("tools/call", { name, arguments: args }));

test("a large message passes both ways; past the limit only that call fails", async () => {
  const text = "é".repeat(6 * MiB);
  expect(textOf((await call("echo", { text })).body.result) === text).toBe(true);
  const [slow, huge] = await Promise.all([call("sleep", { ms: 1000 }), call("big", { bytes: 65 * MiB })]);
  expect(huge.body.result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("64 MiB") }] });
  expect(textOf(slow.body.result)).toBe("awake");
  const refused = await call("echo", { text: "x".repeat(65 * MiB) });
  expect([refused.status, refused.body.error.message]).toEqual([413, expect.stringContaining("64 MiB")]);
  expect(server.starts()).toHaveLength(1);
});

test("deep nesting is refused from either side", async () => {
  const nested = `{"jsonrpc":"2.0","id":1,"method":"ping","params":{"a":${"[".repeat(10 * MiB)}}}`;
  expect((await post(url, token, nested)).body.error.message).toContain("500 levels");
  expect(textOf((await call("deep", { levels: 5 * MiB })).body.result)).toContain("500 levels");
  expect(textOf((await call("echo", { text: '[{"\\'.repeat(2000) })).body.result)).toHaveLength(8000);
});

test("a flood of stderr costs bounded memory and disk", async () => {
  expect(textOf((await call("flood", { megabytes: 300, stream: "stderr" })).body.result)).toBe("flooded");
  await hushport.api("GET", "logs?id=it");
  const logs = join(hushport.home, "logs");
  expect(readdirSync(logs).reduce((sum, name) => sum + statSync(join(logs, name)).size, 0)).toBeLessThan(8 * MiB);
});

test("a flood of notifications to a reader that has stopped costs bounded memory", async () => {
  await using watcher = await overHttp(url, token);
  const done = async () => (await callJson(watcher, "seen")).filter((method) => method === "tools/call").length;
  const before = await done();
  const body = JSON.stringify(rpc("tools/call", { name: "flood", arguments: { megabytes: 400, stream: "stdout" } }));
  const stalled = connect(Number(new URL(url).port), "127.0.0.1").pause();
  const head = `POST /mcp/it HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer ${token}\r\ncontent-type: application/json`;
  stalled.write(`${head}\r\ncontent-length: ${body.length}\r\n\r\n${body}`);
  await until(
    async () =>
      (await hushport.api("GET", "activity")).body.activity.filter(({ tool }) => tool === "flood").length === 2,
    "the flood to end",
    50_000,
  );
  let received = 0;
  let tail = "";
  stalled.on("data", (chunk) => {
    received += chunk.length;
    tail = (tail + chunk).slice(-200);
  });
  stalled.resume();
  await until(() => tail.includes("flooded"));
  stalled.destroy();
  expect(received).toBeLessThan(40 * MiB);
  expect(await done()).toBe(before + 2);
});

test("thousands of abandoned sessions do not push out one that is still in use", async () => {
  await using client = await overHttp(url, token);
  const hello = rpc("initialize", { protocolVersion: "2025-06-18", capabilities: {} });
  for (let round = 0; round < 60; round++) await Promise.all(Array.from({ length: 50 }, () => post(url, token, hello)));
  expect(await callText(client, "echo", { text: "still here" })).toBe("still here");
});
