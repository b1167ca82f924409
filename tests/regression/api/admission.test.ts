import { afterAll, beforeAll, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Hushport } from "../support/hushport.ts";
import { rawStatus } from "../support/raw-http.ts";

const hushport = new Hushport();
beforeAll(() => hushport.serve());
afterAll(() => hushport[Symbol.asyncDispose]());

const bearer = (token?: string) => ({ authorization: `Bearer ${token}` });
const status = (line: string, headers = {}) => rawStatus(hushport.url, line, headers);
const upgrade = { connection: "upgrade", upgrade: "hushport-bridge" };

async function newKey() {
  return new URL((await hushport.json(["open", "--no-browser"])).url).hash.replace("#key=", "");
}

const trade = (key: string) => fetch(`${hushport.url}/api/session`, { method: "POST", body: JSON.stringify({ key }) });

test("health and the page need no token", async () => {
  expect(await status("GET /api/desktop-health")).toBe(200);
  expect(await status("GET /")).toBe(200);
});

test("the admin routes take neither no token, a wrong one nor an agent's", async () => {
  const refused = [{}, bearer(""), bearer("wrong"), bearer(await hushport.agentToken())];
  for (const headers of refused) {
    for (const line of ["GET /api/agent/connectors", "GET /api/agent/unknown", "POST /runtime/stop"]) {
      expect(await status(line, headers)).toBe(401);
    }
    expect(await status("GET /runtime/bridge", { ...headers, ...upgrade })).toBe(401);
  }
  expect(await status("GET /api/agent/connectors", bearer(hushport.runtime?.adminToken))).toBe(200);
});

test("a path spelled another way reaches no data without a token", async () => {
  for (const path of ["/api/%61gent/connectors", "//api/agent/connectors", "/api/session/../agent/connectors"]) {
    expect(await status(`GET ${path}`)).toBeGreaterThanOrEqual(300);
  }
});

test("a foreign Host or Origin gets 403 on every path, token or not", async () => {
  const admin = bearer(hushport.runtime?.adminToken);
  const foreign = [
    { host: "other.example" },
    { host: "localhost.other.example" },
    { origin: "http://other.example" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
  ];
  for (const headers of foreign) {
    for (const path of ["/", "/api/desktop-health", "/api/agent/connectors", "/mcp", "/mcp/x", "/runtime/proof"]) {
      expect(await status(`GET ${path}`, { ...admin, ...headers })).toBe(403);
    }
    expect(await status("GET /runtime/bridge", { ...admin, ...headers, ...upgrade })).toBe(403);
  }
});

test("a tunnel's own host and origin pass", async () => {
  const tunnel = { host: "localhost:9999", origin: "http://localhost:9999", ...bearer(hushport.runtime?.adminToken) };
  expect(await status("GET /api/agent/connectors", tunnel)).toBe(200);
});

test("a client's offer to upgrade to HTTP/2 is ignored", async () => {
  const h2c = { connection: "Upgrade, HTTP2-Settings", upgrade: "h2c", "http2-settings": "AAMAAABk" };
  expect(await status("GET /api/desktop-health", h2c)).toBe(200);
  expect(await status("GET /mcp", h2c)).toBe(401);
});

test("a link's key works once, and its session, stored hashed, outlives a restart", async () => {
  const key = await newKey();
  const { token } = await (await trade(key)).json();
  expect((await trade(key)).status).toBe(401);
  expect(await status("GET /api/agent/connectors", bearer(key))).toBe(401);
  expect(await status("POST /runtime/stop", bearer(token))).toBe(401);
  expect(readFileSync(join(hushport.home, "sessions.json"), "utf8")).not.toContain(token);
  await hushport.run(["restart"]);
  expect(await status("GET /api/agent/connectors", bearer(token))).toBe(200);
});
