import { describe, expect, test } from "bun:test";
import { mkdirSync, rmSync, statSync } from "node:fs";
import { inspect } from "node:util";
import { MASK } from "@hushport/agent-runtime/connector-contract";
import { fillLaunch, fillRequest, reveal } from "@hushport/agent-runtime/secrets/placeholders";
import { connectorOf, failureOf, http, stdio, temporaryHome, view } from "./secrets/support.ts";

describe("saving", () => {
  test("is on disk, owner-only and with real values, before it is acknowledged", async () => {
    using home = temporaryHome();
    await (await home.open()).save(stdio({ env: { FOO: "made-up-foo" } }));
    expect(JSON.parse(home.text())).toEqual({
      version: 1,
      connectors: [{ ...stdio(), name: "db", enabled: true, env: { FOO: "made-up-foo" }, headers: {}, revision: 1 }],
    });
    if (process.platform !== "win32") expect(statSync(home.file).mode & 0o777).toBe(0o600);
  });

  test("a secret survives a rename, a toggle and a restart", async () => {
    using home = temporaryHome();
    const service = await home.open();
    const value = ' päss "word" $& ${FOO}\n';
    await service.save(stdio({ env: { FOO: value }, args: ["${FOO}"] }));
    await service.save({ ...view(service.get("db")), name: "Orders" });
    await service.save({ ...view(service.get("db")), enabled: false });
    const restarted = (await home.open()).get("db");
    expect(restarted).toMatchObject({ id: "db", name: "Orders", enabled: false, revision: 3 });
    expect(fillLaunch(restarted, undefined)).toMatchObject({ args: [value], env: { FOO: value } });
  });

  test("a connector in memory prints no value", async () => {
    const connector = connectorOf(http({ env: { A: "made-up-a" }, headers: { B: "made-up-b" } }));
    expect(JSON.stringify(connector) + inspect(connector, { depth: 9 })).not.toContain("made-up");
  });

  test("one that changes nothing keeps the revision and the objects, and tells nobody", async () => {
    using home = temporaryHome();
    const service = await home.open();
    const whole = stdio({ args: ["--token", "made-up"], env: { A: "1", B: "2" } });
    await service.save(whole);
    const list = service.list();
    await service.save(whole, { ...whole, env: { B: "2", A: "1" } }, view(list[0]));
    expect(service.list()).toBe(list);
    await service.save(http());
    expect(service.get("db")).toBe(list[0]);
    expect(home.changes).toEqual(["db", "docs"]);
  });

  test("a stale revision is a conflict, 0 adds only, and none replaces", async () => {
    using home = temporaryHome();
    const service = await home.open();
    await service.save(stdio({ revision: 0 }));
    await service.save(stdio({ name: "Second", revision: 1 }));
    expect(await failureOf(() => service.save(stdio({ revision: 1 })))).toMatchObject({ code: "conflict" });
    expect(await failureOf(() => service.save(stdio({ revision: 0 })))).toMatchObject({ code: "exists", field: "id" });
    await service.save(stdio());
    expect(service.get("db")).toMatchObject({ name: "db", revision: 3 });
    await service.remove("db");
    expect(await failureOf(() => service.save(stdio({ revision: 3 })))).toMatchObject({ code: "conflict" });
    expect(await failureOf(() => service.remove("db"))).toMatchObject({ code: "not-found" });
  });

  test("several are saved all or none", async () => {
    using home = temporaryHome();
    const service = await home.open();
    await failureOf(() => service.save(stdio(), http({ url: "not a url" })));
    expect(service.list()).toEqual([]);
    expect(home.changes).toEqual([]);
  });

  test("100 at once lose none, and of 100 edits of one revision one wins", async () => {
    using home = temporaryHome();
    const service = await home.open();
    const numbers = Array.from({ length: 100 }, (_, n) => n);
    await Promise.all(numbers.map((n) => service.save(stdio({ id: `c${n}`, env: { KEY: `value-${n}` } }))));
    expect((await home.open()).list().map(({ env }) => reveal(env).KEY)).toEqual(numbers.map((n) => `value-${n}`));
    const edits = await Promise.allSettled(
      numbers.map((n) => service.save(stdio({ id: "c0", name: `${n}`, revision: 1 }))),
    );
    expect(edits.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
  });

  test("a failed write keeps what was served, and later saves work", async () => {
    using home = temporaryHome();
    const service = await home.open();
    mkdirSync(home.file);
    expect(await failureOf(() => service.save(stdio()))).toMatchObject({ code: "write-failed" });
    expect(service.list()).toEqual([]);
    rmSync(home.file, { recursive: true });
    await service.save(http());
    expect(home.stored().map(({ id }) => id)).toEqual(["docs"]);
  });

  test("the 1,001st connector is refused by name, and the others can still be edited", async () => {
    using home = temporaryHome();
    const service = await home.open();
    await service.save(...Array.from({ length: 1000 }, (_, n) => stdio({ id: `c${n}` })));
    const failure = await failureOf(() => service.save(stdio()));
    expect(failure).toMatchObject({ code: "too-large", message: expect.stringContaining("1,000 connectors") });
    await service.save(stdio({ id: "c7", enabled: false }));
    expect(service.get("c7").enabled).toBe(false);
  });
});

describe("masks", () => {
  const saved = http({ env: { KEY: "in-env" }, headers: { KEY: "in-header", Cookie: "s=1" } });

  test("keep by location and key, headers without case, and a key left out is deleted", async () => {
    using home = temporaryHome();
    const service = await home.open();
    await service.save(saved);
    await service.save(http({ url: "https://DOCS.example:443/v2", env: { KEY: MASK }, headers: { key: MASK } }));
    expect(reveal(service.get("docs").env)).toEqual({ KEY: "in-env" });
    expect(fillRequest(service.get("docs")).headers).toEqual({ key: "in-header" });
    expect(home.text()).not.toContain("s=1");
  });

  test.each([
    ["with nothing behind it", { env: { OTHER: MASK } }, "env.OTHER"],
    ["for the other location", { env: { Cookie: MASK } }, "env.Cookie"],
    ["for an env key in another case", { env: { key: MASK } }, "env.key"],
    ["for a name that objects inherit", { env: { constructor: MASK } }, "env.constructor"],
    ["of another connector", { id: "other", env: { KEY: MASK } }, "env.KEY"],
    ["inside a value", { headers: { KEY: `Bearer ${MASK}` } }, "headers.KEY"],
    ["as a key", { env: { [MASK]: "x" } }, "env"],
    ["in the name", { name: MASK }, "name"],
    ["in an argument", { args: [`--key=${MASK}`] }, "args"],
    ["in the URL", { url: `https://docs.example/?key=${MASK}` }, "url"],
    ["percent-encoded in the URL", { url: `https://docs.example/?key=${encodeURIComponent(MASK)}` }, "url"],
    ["in a list", { allowTools: [MASK] }, "allowTools"],
    ["after a change of host", { url: "https://other.example/mcp", headers: { KEY: MASK } }, "headers.KEY"],
    ["after a change of port", { url: "https://docs.example:8443/mcp", env: { KEY: MASK } }, "env.KEY"],
    ["after a change of scheme", { url: "http://docs.example/mcp", headers: { KEY: MASK } }, "headers.KEY"],
    ["after a change of transport", { transport: "stdio", command: "env", env: { KEY: MASK } }, "env.KEY"],
  ])("one %s is refused, and nothing changes", async (_case, fields, field) => {
    using home = temporaryHome();
    const service = await home.open();
    await service.save(saved);
    const before = home.text();
    expect(await failureOf(() => service.save(http(fields)))).toMatchObject({ code: "invalid-input", field });
    expect(home.text()).toBe(before);
  });
});

test.each([
  [stdio({ command: " " }), "command"],
  [stdio({ command: "server --token made-up-value" }), "command"],
  [stdio({ args: ["a", "made-up\0"] }), "args.1"],
  [stdio({ env: { "KEY=made-up": "" } }), "env"],
  [stdio({ env: { "": "made-up" } }), "env"],
  [stdio({ env: { KEY: "made-up\0" } }), "env.KEY"],
  [stdio({ env: { KEY: "made-up\ud800" } }), "env.KEY"],
  [stdio({ passEnv: ["KEY=made-up"] }), "passEnv"],
  [stdio({ url: "https://ann:made-up@docs.example" }), "url"],
  [http({ url: undefined }), "url"],
  [http({ url: "https://made-up@docs.example/" }), "url"],
  [http({ url: "https://:made-up@docs.example/" }), "url"],
  [http({ url: "https:ann:made-up@docs.example/" }), "url"],
  [http({ url: "https:///ann:made-up@docs.example/" }), "url"],
  [http({ url: "https://ann:made-up/x@docs.example/" }), "url"],
  [http({ url: "ftp://docs.example/made-up" }), "url"],
  [http({ url: "https://${HOST}/made-up" }), "url"],
  [http({ headers: { "Authorization: Bearer made-up": "" } }), "headers"],
  [http({ headers: { Key: "made-up\r\nOther: 1" } }), "headers.Key"],
  [http({ headers: { Key: "made-up-€" } }), "headers.Key"],
  [http({ headers: { Key: "made-up", KEY: "made-up" } }), "headers.KEY"],
  [http({ headers: { "Content-Length": "made-up" } }), "headers.Content-Length"],
])("what cannot be sent is refused without its value: %j", async (input, field) => {
  const failure = await failureOf(() => connectorOf(input));
  expect(failure).toMatchObject({ code: "invalid-input", field });
  expect(failure.message).not.toContain("made-up");
});

test("keys such as __proto__ are ordinary keys", async () => {
  using home = temporaryHome();
  const service = await home.open();
  const env = JSON.parse('{"__proto__": "one", "constructor": "two"}');
  await service.save(stdio({ env, args: ["${__proto__}", "${toString}"] }));
  await service.save({ ...view(service.get("db")), name: "Edited" });
  const launch = fillLaunch((await home.open()).get("db"), undefined);
  expect(launch.args).toEqual(["one", "${toString}"]);
  expect(Object.entries(launch.env)).toEqual(Object.entries(env));
});

test("a needed key shows as empty until it gets a value", async () => {
  using home = temporaryHome();
  const service = await home.open();
  await service.save(stdio({ env: { A: "", B: "", BLANK: "" }, needs: ["A", "B", "GONE"] }));
  const first = view(service.get("db"));
  expect(first).toMatchObject({ needs: ["A", "B"], env: { A: "", B: "", BLANK: MASK } });
  await service.save({ ...first, env: { ...first.env, A: "given" } });
  expect(view(service.get("db"))).toMatchObject({ needs: ["B"], env: { A: MASK, B: "" } });
  await service.save(stdio({ env: { A: MASK } }));
  expect(service.get("db").needs).toBeUndefined();
});

test("a managed connector shadows the user's, cannot be changed and is never stored", async () => {
  using home = temporaryHome({ connectors: [http({ name: "Mine" })] });
  const details = { declaredIn: "/etc/settings.yaml", tokenSources: [], tokens: [], authMode: "auto" };
  const managed = { ...connectorOf(http({ name: "Theirs" })), source: "settings", managed: details };
  const service = await home.open([managed]);
  expect(service.list()).toEqual([managed]);
  expect(service.shadowsUserConnector("docs")).toBe(true);
  for (const change of [() => service.save(http()), () => service.remove("docs")]) {
    expect(await failureOf(change)).toMatchObject({
      code: "managed",
      message: expect.stringContaining("/etc/settings"),
    });
  }
  await service.save(stdio());
  expect(home.stored().map(({ name }) => name)).toEqual(["Mine", "db"]);
});
