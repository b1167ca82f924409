import { expect, test } from "bun:test";
import { readdirSync, statSync } from "node:fs";
import { MASK } from "@hushport/agent-runtime/connector-contract";
import { fillLaunch, fillRequest } from "@hushport/agent-runtime/secrets/placeholders";
import { failureOf, http, stdio, temporaryHome } from "./support.ts";

test.each([
  ["cut short", '{"version": 1, "connectors": [{"env": {"KEY": "made-up', "line 1"],
  ["with an unquoted value", '{"connectors": [\n{"env": {"KEY": made-up}}]}', "line 2"],
  ["that is empty", "", "not valid JSON"],
  ["of a newer version", { version: 2, connectors: { KEY: "made-up" } }, "newer"],
  ["that is a list", [stdio({ env: { KEY: "made-up" } })], "connectors.json"],
  ["of another program", { mcpServers: { db: { command: "made-up" } } }, "at connectors"],
  ["with a value that is no text", { connectors: [stdio({ env: { KEY: ["made-up"] } })] }, "connectors.0.env"],
  ["with a password in a URL", { version: 1, connectors: [http({ url: "https://a:made-up@b/" })] }, "connectors.0.url"],
  [
    "unversioned, with a password in a URL",
    { connectors: [http({ url: "https://a:made-up@b/" })] },
    "connectors.0.url",
  ],
  ["with a mask", { connectors: [stdio({ env: { KEY: MASK } })] }, "connectors.0.env.KEY"],
  ["with an id twice", { connectors: [stdio(), stdio()] }, "connectors.1.id"],
  ["with a misspelt limit", { connectors: [stdio(), http({ allowedTools: ["made-up"] })] }, "connectors.1"],
  ["with a limit of the wrong type", { connectors: [stdio({ allowTools: "made-up" })] }, "allowTools"],
  ["with enabled as text", { connectors: [stdio({ enabled: "false" })] }, "enabled"],
])("a file %s stops the start, untouched, and is named without a value", async (_case, content, place) => {
  using home = temporaryHome(content);
  const before = home.text();
  const { code, message } = await failureOf(home.open);
  expect(code).toBe("damaged-file");
  expect(message).toContain(home.file);
  expect(message).toContain(place);
  expect(message).not.toContain("made-up");
  expect(home.text()).toBe(before);
});

test("an unversioned file is rewritten once, owner-only, with its credentials moved", async () => {
  const args = ["--api-key", "made-up-key"];
  const url = "https://docs.example/mcp?key=a%2Bb+c";
  const origin = { kind: "catalog", id: "db" };
  using home = temporaryHome(`\uFEFF${JSON.stringify({ connectors: [stdio({ args, origin }), http({ url })] })}\r\n`);
  const service = await home.open();
  expect(fillLaunch(service.get("db"), undefined).args).toEqual(args);
  expect(fillRequest(service.get("docs")).url.href).toBe(url);
  expect(JSON.parse(home.text())).toMatchObject({
    version: 1,
    connectors: [{ args: ["--api-key", "${ARG_API_KEY}"] }, {}],
  });
  expect(readdirSync(home.data)).toEqual(["connectors.json"]);
  const { ino, mode } = statSync(home.file);
  if (process.platform !== "win32") expect(mode & 0o777).toBe(0o600);
  await home.open();
  expect(statSync(home.file).ino).toBe(ino);
});

test("an empty object holds no connectors", async () => {
  using home = temporaryHome({});
  expect((await home.open()).list()).toEqual([]);
});

test.each([
  [{}, true, undefined],
  [{ enabled: false }, false, undefined],
  [{ disabled: true }, false, undefined],
  [{ enabled: true, allowTools: [] }, true, []],
  [{ enabled: true, allowTools: ["read"] }, true, ["read"]],
  [{ enabled: true, allowTools: ["read"], permissionReviewed: true }, true, ["read"]],
  [{ enabled: true, allowTools: ["read"], permissionReviewed: false }, false, []],
  [{ enabled: true, permissionReviewed: true }, false, []],
])("a migration never widens access: %j", async (fields, enabled, allowTools) => {
  using home = temporaryHome({ connectors: [stdio(fields)] });
  await home.open();
  const connector = (await home.open()).get("db");
  expect([connector.enabled, connector.allowTools]).toEqual([enabled, allowTools]);
});
