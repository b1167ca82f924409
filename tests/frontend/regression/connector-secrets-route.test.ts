import { expect, spyOn, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ConnectorList, MASK } from "@hushport/agent-runtime/connector-contract";
import { decode } from "@hushport/agent-runtime/contracts/decode";
import { DELETE, GET, POST } from "../../../frontend/src/app/api/agent/connectors/route.ts";
import { connectorOf, http, stdio } from "../agent-runtime/secrets/support.ts";
import { openApi } from "../support/api.ts";

async function openRoute(managed?) {
  const api = await openApi({}, managed);
  async function send(method: string, body?: unknown, query = "", headers = {}) {
    const response = await { GET, POST, DELETE }[method](api.request(method, `connectors${query}`, body, headers));
    const text = await response.text();
    expect(text + JSON.stringify([...response.headers])).not.toContain("planted");
    return { status: response.status, ...JSON.parse(text) };
  }
  const file = () => readFileSync(join(api.home, "connectors.json"), "utf8");
  return { ...api, send, file, stored: () => JSON.parse(file()).connectors };
}

const env = { API_KEY: "planted-1", SESSION: "planted-2", CREDENTIAL: "planted-3", FOO: "planted-4" };
const headers = { Cookie: "planted-5", FOO: "planted-6" };

test("every value is masked, whatever its key", async () => {
  await using api = await openRoute();
  const saved = await api.send("POST", http({ env, headers, url: "https://docs.example/mcp?q=planted-7" }));
  expect(await api.send("GET")).toEqual(saved);
  expect(decode(ConnectorList, { connectors: saved.connectors }, { strict: true }).connectors[0]).toMatchObject({
    name: "docs",
    url: "https://docs.example/mcp?q=${Q}",
    enabled: true,
    env: { API_KEY: MASK, SESSION: MASK, CREDENTIAL: MASK, FOO: MASK, Q: MASK },
    headers: { Cookie: MASK, FOO: MASK },
    secretKeys: { env: [...Object.keys(env), "Q"], headers: ["Cookie", "FOO"] },
    revision: 1,
    source: "user",
    auth: "static",
    status: { state: "idle" },
  });
});

test("an edited view keeps one key apart in both locations, replaces a value and deletes a key left out", async () => {
  await using api = await openRoute();
  const [view] = (await api.send("POST", http({ env, headers }))).connectors;
  const edited = { ...view, name: "Docs", enabled: false, env: { FOO: MASK, SESSION: "planted-new" } };
  expect((await api.send("POST", edited)).connectors[0]).toMatchObject({ revision: 2, status: { state: "disabled" } });
  expect(api.stored()[0].env).toEqual({ FOO: "planted-4", SESSION: "planted-new" });
  expect(api.stored()[0].headers).toEqual(headers);
  expect(api.file()).not.toContain(MASK);
  expect(await api.send("POST", view)).toMatchObject({ status: 409, error: { code: "conflict" } });
});

test("a __proto__ key survives the trip through JSON", async () => {
  await using api = await openRoute();
  const odd = JSON.parse('{"__proto__": "planted-1"}');
  const [view] = (await api.send("POST", stdio({ env: odd }))).connectors;
  await api.send("POST", { ...view, name: "Edited" });
  expect(Object.entries(api.stored()[0].env)).toEqual([["__proto__", "planted-1"]]);
});

test.each([
  ["a mask with nothing behind it", http({ env: { NEW: MASK, OTHER: "planted" } })],
  ["a mask inside a value", http({ headers: { Cookie: `planted${MASK}` } })],
  ["a mask after a change of origin", http({ url: "https://planted.example/", headers: { Cookie: MASK } })],
  ["a password in the URL", http({ url: "https://planted-user:planted@planted.example/" })],
  ["a value of the wrong type", http({ env: { planted: ["planted"] } })],
  ["a bad id", http({ id: "planted planted" })],
  ["an unknown transport", http({ transport: "planted" })],
  ["a body that is not JSON", '{"env": {"KEY": planted}}'],
])("%s gets 400 and changes nothing", async (_case, body) => {
  await using api = await openRoute();
  await api.send("POST", http({ env, headers }));
  const before = api.file();
  expect(await api.send("POST", body)).toMatchObject({ status: 400, error: { code: "invalid-input" } });
  expect(api.file()).toBe(before);
});

test("a body past the limit gets 413, and a request without the token 401", async () => {
  await using api = await openRoute();
  expect((await api.send("POST", stdio({ env: { KEY: "planted".repeat(200_000) } }))).status).toBe(413);
  expect((await api.send("GET", undefined, "", { authorization: "Bearer planted" })).status).toBe(401);
});

test("removal deletes the values, the grant and the remembered tools", async () => {
  await using api = await openRoute();
  const forgotten = [spyOn(api.runtime.oauth, "forget"), spyOn(api.runtime.review, "forget")];
  await api.send("POST", http({ env, headers }));
  expect(await api.send("DELETE", undefined, "?id=docs")).toEqual({ status: 200, connectors: [] });
  expect(api.file()).not.toContain("planted");
  for (const forget of forgotten) expect(forget.mock.calls).toEqual([["docs"]]);
  expect((await api.send("DELETE", undefined, "?id=planted")).status).toBe(404);
});

test("a managed connector is shown with its source, and a change gets 409", async () => {
  const { headers: tokens, ...connector } = connectorOf(http({ headers: { A: "planted" } }));
  const details = { declaredIn: "settings.yaml", tokenSources: ["auth.yaml"] };
  const managed = { ...details, authMode: "static", tokens: Object.values(tokens) };
  await using api = await openRoute({
    connectors: [{ ...connector, headers: {}, source: "settings", managed }],
    agents: [],
  });
  const [view] = (await api.send("GET")).connectors;
  expect(view.managed).toEqual({ ...details, shadowsUserConnector: false });
  expect(await api.send("POST", view)).toMatchObject({ status: 409, error: { code: "managed" } });
  expect((await api.send("DELETE", undefined, "?id=docs")).status).toBe(409);
});
