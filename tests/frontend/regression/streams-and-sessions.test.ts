import { afterEach, expect, setSystemTime, test } from "bun:test";
import { streamResponse } from "@hushport/agent-runtime/http/api-output";
import { openApi } from "../support/api.ts";

afterEach(() => setSystemTime());

test("a burst of changes is one event, and a reader that leaves is forgotten", async () => {
  await using api = await openApi();
  const listeners = () => api.runtime.events.listenerCount("status");
  const before = listeners();
  const reader = (await api.handle(api.request("GET", "events"))).body.getReader();
  const next = async () => JSON.parse(Buffer.from((await reader.read()).value).toString()).type;
  expect(await next()).toBe("hello");
  for (let count = 0; count < 100; count++) api.runtime.events.emit("status", "x");
  expect(await next()).toBe("connectors");
  api.runtime.events.emit("agent", "x");
  expect(await next()).toBe("agents");
  await reader.cancel();
  await Bun.sleep(0);
  expect(listeners()).toBe(before);
});

test("a stream that nobody reads is ended rather than buffered without bound", async () => {
  let sent = 0;
  await streamResponse(async ({ emit, signal }) => {
    for (; !signal.aborted && sent < 1_000; sent++) emit("x".repeat(2 ** 20));
  }, new AbortController().signal);
  expect(sent).toBeLessThan(10);
});

test("keys and sessions expire", async () => {
  await using api = await openApi();
  const newKey = async () => (await api.send("POST", "session/link")).body.url.split("#key=")[1];
  const [used, late] = [await newKey(), await newKey()];
  const session = { authorization: `Bearer ${(await api.send("POST", "/api/session", { key: used })).body.token}` };
  setSystemTime(Date.now() + 3_600_000);
  expect((await api.send("POST", "/api/session", { key: late })).status).toBe(401);
  expect((await api.send("GET", "status", undefined, session)).status).toBe(200);
  setSystemTime(Date.now() + 31 * 24 * 3_600_000);
  expect((await api.send("GET", "status", undefined, session)).status).toBe(401);
});
