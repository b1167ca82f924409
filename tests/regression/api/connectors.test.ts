import { afterAll, beforeAll, expect, test } from "bun:test";
import { MASK } from "@hushport/agent-runtime/connector-contract";
import { Hushport, node, realServer } from "../support/hushport.ts";

const hushport = new Hushport();
let served: Awaited<ReturnType<Hushport["serve"]>>;
beforeAll(async () => {
  served = await hushport.serve();
});
afterAll(() => hushport[Symbol.asyncDispose]());

const secret = "sk-made-up-4f9c2a7b1e8d3065";
const everything = {
  id: "ev",
  transport: "stdio",
  command: node,
  args: [realServer("everything")],
  env: { FOO: secret },
};

const send = (method: string, path: string, body?: BodyInit) =>
  fetch(`${hushport.url}/api/agent/${path}`, {
    method,
    headers: { authorization: `Bearer ${hushport.runtime?.adminToken}` },
    body,
  });

test("a connector is saved, viewed masked, saved from its view, tested, called and removed", async () => {
  const saved = await hushport.api("POST", "connectors", everything);
  expect(saved.body.connectors[0].env).toEqual({ FOO: MASK });
  const renamed = await hushport.api("POST", "connectors", { ...saved.body.connectors[0], name: "Everything" });
  expect(renamed.body.connectors[0].name).toBe("Everything");
  expect((await hushport.api("POST", "connectors", saved.body.connectors[0])).status).toBe(409);
  expect((await hushport.api("POST", "connectors/test", { id: "ev" })).body.toolNames).toContain("echo");

  const called = await hushport.api("POST", "connectors/call", { id: "ev", tool: "get-env", args: {} });
  const childEnv = JSON.parse(called.body.result.content[0].text);
  expect(childEnv.FOO).toBe("[hushport:hidden ev.FOO]");
  expect(Object.keys(childEnv).filter((name) => /NEXT|NODE_ENV|HUSHPORT/.test(name))).toEqual([]);

  expect((await hushport.api("DELETE", "connectors?id=ev")).body).toEqual({ connectors: [] });
  expect(saved.text + renamed.text + called.text).not.toContain(secret);
  expect(served.output).toEqual({ stdout: `Hushport is running at ${hushport.url}\n`, stderr: "" });
});

test("a bad request gets its status and an error that quotes nothing", async () => {
  const cases: [number, string, string, string?][] = [
    [400, "POST", "connectors", `{"env": {"FOO": ${secret}}}`],
    [400, "POST", "connectors", JSON.stringify([secret])],
    [400, "POST", "connectors", JSON.stringify({ ...everything, [secret]: 1 })],
    [400, "POST", "connectors", JSON.stringify({ ...everything, enabled: secret })],
    [400, "DELETE", "connectors"],
    [404, "DELETE", `connectors?id=${secret}`],
    [404, "GET", "nothing"],
    [405, "PATCH", "connectors", "{}"],
    [405, "PUT", "connectors", "{}"],
    [413, "POST", "connectors", JSON.stringify({ ...everything, name: "x".repeat(2 ** 20) })],
    [413, "POST", "connectors", JSON.stringify({ ...everything, name: "x".repeat(2 ** 24) })],
  ];
  for (const [status, ...request] of cases) {
    const response = await send(...request);
    const text = await response.text();
    expect([response.status, response.headers.get("cache-control")]).toEqual([status, "no-store"]);
    expect(JSON.parse(text).error).toMatchObject({ code: expect.any(String), message: expect.any(String) });
    expect(text).not.toContain(secret);
  }
});

test("the event stream greets, then announces a change", async () => {
  const reader = (await send("GET", "events")).body.pipeThrough(new TextDecoderStream()).getReader();
  let text = (await reader.read()).value;
  expect(text).toStartWith('{"type":"hello"}\n');
  await hushport.save({ ...everything, id: "later", enabled: false });
  while (!text.includes('{"type":"connectors"}\n')) text += (await reader.read()).value;
  await reader.cancel();
});
