import { expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { overHttp } from "../support/clients.ts";
import { Hushport } from "../support/hushport.ts";
import { server, servers, startUpstream, succeeds, tokens, write } from "./support.ts";

const variable = { env: { HUSHPORT_MCP_TOKEN_A: "from-variable" } };
const reportingAccess = { NODE_OPTIONS: `--import=${new URL("../fixtures/report-access.mjs", import.meta.url)}` };
const declare = (hushport, upstream) =>
  write(hushport, "settings.yaml", servers(server("a", "token_ref: a", `${upstream.url}/a`)));
const findings = async (hushport, options?) => {
  const { code, stdout } = await hushport.run(["doctor"], options);
  return { code, text: stdout };
};

test("a managed connector says where it comes from, refuses changes, and keeps the user's one", async () => {
  using upstream = await startUpstream();
  await using hushport = new Hushport(variable.env);
  await succeeds(hushport, ["add", "a", `${upstream.url}/user`]);
  const settings = declare(hushport, upstream);
  await succeeds(hushport, ["restart"]);
  const view = await hushport.view("a");
  expect(view).toMatchObject({ source: "settings", auth: "static", url: `${upstream.url}/a` });
  expect(view.managed).toEqual({
    declaredIn: settings,
    tokenSources: ["environment variable HUSHPORT_MCP_TOKEN_A"],
    shadowsUserConnector: true,
  });
  expect((await hushport.api("POST", "connectors", { ...view, enabled: false })).status).toBe(409);
  expect((await hushport.api("DELETE", "connectors?id=a")).status).toBe(409);
  expect(await hushport.run(["disable", "a"])).toMatchObject({ code: 1, stderr: expect.stringContaining(settings) });
  const { code, text } = await findings(hushport);
  expect([code, text]).toEqual([0, expect.stringMatching(/HUSHPORT_MCP_TOKEN_A[\s\S]*place of a user connector/)]);

  rmSync(settings);
  await succeeds(hushport, ["restart"]);
  expect(await hushport.view("a")).toMatchObject({ source: "user", url: `${upstream.url}/user` });
});

test("bad settings stop serve and a background start alike, with the file and line", async () => {
  await using hushport = new Hushport();
  const path = write(hushport, "settings.yaml", "mcp:\n  mode: per_user\n");
  for (const command of ["serve", "list"]) {
    expect(await hushport.run([command])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`${path}, line 2`),
    });
  }
  expect(await findings(hushport)).toEqual({ code: 1, text: expect.stringContaining(`${path}, line 2`) });
  expect(hushport.runtime).toBeUndefined();
  expect((await hushport.run(["serve", "--mcp-server", "no-url"])).code).toBe(2);
});

test("the file is read once, and restart rotates it while keeping the flags and the process", async () => {
  using upstream = await startUpstream();
  await using hushport = new Hushport();
  declare(hushport, upstream);
  const file = write(hushport, "named.yaml", tokens({ a: "first" }));
  const { child } = await hushport.serve(["--api-key-file", file, "--mcp-server", `b=${upstream.url}/b?key=k`]);
  expect(await succeeds(hushport, ["secret", "set", "a"], { input: "second\n" })).toContain("hushport restart");
  expect(readFileSync(file, "utf8")).toBe(tokens({ a: "second" }));
  await succeeds(hushport, ["call", "a.whoami"]);
  await upstream.forget();
  await succeeds(hushport, ["call", "a.whoami"]);
  expect(await upstream.headers()).toEqual({ a: ["Bearer first"] });

  await succeeds(hushport, ["restart"], variable);
  for (const id of ["a", "b"]) await succeeds(hushport, ["call", `${id}.whoami`]);
  expect(await upstream.headers()).toEqual({ a: ["Bearer second"], "b?key=k": [null] });
  expect(hushport.runtime.pid).toBe(child.pid);
});

test("a file's absence is part of the snapshot", async () => {
  using upstream = await startUpstream();
  await using hushport = new Hushport();
  declare(hushport, upstream);
  await hushport.serve();
  write(hushport, "auth.yaml", tokens({ a: "late" }));
  expect((await hushport.json(["test", "a"])).error.code).toBe("secret-unavailable");
  await succeeds(hushport, ["restart"]);
  await succeeds(hushport, ["test", "a"]);
  expect(await upstream.headers()).toEqual({ a: ["Bearer late"] });
});

test("a background start without the variable that won fails that connector until a restart", async () => {
  using upstream = await startUpstream();
  await using hushport = new Hushport();
  declare(hushport, upstream);
  write(hushport, "auth.yaml", tokens({ a: "from-file" }));
  await hushport.serve([], variable);
  const token = await hushport.agentToken();
  await succeeds(hushport, ["test", "a"]);
  await succeeds(hushport, ["stop"]);
  await upstream.requests();

  const called = await hushport.run(["call", "a.whoami"]);
  expect(called).toMatchObject({ code: 1, stderr: expect.stringContaining("HUSHPORT_MCP_TOKEN_A") });
  await using agent = await overHttp(`${hushport.url}/mcp`, token);
  expect((await agent.callTool({ name: "a__whoami" })).isError).toBe(true);
  expect(await upstream.requests()).toEqual([]);
  expect((await findings(hushport, variable)).text).toContain("HUSHPORT_MCP_TOKEN_A, which the running runtime lacks");

  await succeeds(hushport, ["restart"]);
  await succeeds(hushport, ["call", "a.whoami"]);
  expect(await upstream.headers()).toEqual({ a: ["Bearer from-file"] });
  await succeeds(hushport, ["restart"], variable);
  await succeeds(hushport, ["call", "a.whoami"]);
  expect(await upstream.headers()).toEqual({ a: ["Bearer from-variable"] });
  expect((await findings(hushport, variable)).text).not.toContain("lacks");
});

test("when the variable wins, a broken file is warned of once and fails doctor, but not the connector", async () => {
  using upstream = await startUpstream();
  await using hushport = new Hushport();
  declare(hushport, upstream);
  const file = write(hushport, "auth.yaml", "mcp: [");
  const { output } = await hushport.serve([], variable);
  await succeeds(hushport, ["call", "a.whoami"]);
  expect(await findings(hushport)).toEqual({ code: 1, text: expect.stringContaining(`${file}, line 1`) });
  expect(output.stderr.split(file)).toHaveLength(2);
});

test("doctor fails for a declared agent with no token", async () => {
  await using hushport = new Hushport();
  write(hushport, "settings.yaml", "agents:\n  - name: reviewer\n    token_ref: a\n");
  expect(await findings(hushport)).toEqual({ code: 1, text: expect.stringContaining("hushport secret set a") });
  await succeeds(hushport, ["restart"], variable);
  expect((await findings(hushport)).code).toBe(0);
});

test("under --url, a command opens nothing in the local home and sends only the given token", async () => {
  using upstream = await startUpstream();
  await using remote = new Hushport();
  await using local = new Hushport(variable.env);
  declare(remote, upstream);
  write(remote, "auth.yaml", tokens({ a: "remote-token" }));
  declare(local, upstream);
  write(local, "auth.yaml", tokens({ a: "local-token" }));
  await Promise.all([remote.serve(), local.serve()]);
  const env = reportingAccess;
  const aimed = { env: { ...env, HUSHPORT_ADMIN_TOKEN: remote.runtime.adminToken } };
  expect(await succeeds(local, ["doctor"], { env })).toContain(`touched ${join(local.home, "auth.yaml")}`);
  await upstream.requests();

  for (const command of [["call", "a.whoami"], ["list"], ["status"], ["doctor"], ["restart"]]) {
    const said = await succeeds(local, [...command, "--url", remote.url], aimed);
    expect(said).toContain(`sent Bearer ${remote.runtime.adminToken}`);
    for (const own of [`touched ${local.home}`, local.runtime.adminToken]) expect(said).not.toContain(own);
  }
  expect(await upstream.headers()).toEqual({ a: ["Bearer remote-token"] });
  const tokenless = await local.run(["list", "--url", local.url], { env });
  expect(tokenless.code).not.toBe(0);
  expect(tokenless.stderr).not.toContain(local.runtime.adminToken);

  const localOnly = [
    ["import"],
    ["setup", "cursor"],
    ["secret", "list"],
    ["secret", "set", "a"],
    ["secret", "remove", "a"],
  ];
  for (const command of localOnly) {
    const { code, stderr } = await local.run([...command, "--url", remote.url], { ...aimed, input: "new" });
    expect([code, stderr.includes(`touched ${local.home}`)]).toEqual([2, false]);
  }
});

test("the runtime opens the token file once, and never when nothing refers to it", async () => {
  using upstream = await startUpstream();
  await using hushport = new Hushport();
  const file = write(hushport, "auth.yaml", tokens({ a: "from-file" }));
  for (const [bearer, opens] of [
    [undefined, 0],
    ["token_ref: a", 1],
  ]) {
    write(hushport, "settings.yaml", servers(...["a", "b"].map((name) => server(name, bearer, upstream.url))));
    const { output } = await hushport.serve([], { env: reportingAccess });
    for (const id of ["a", "b"]) await succeeds(hushport, ["call", `${id}.whoami`]);
    await succeeds(hushport, ["stop"]);
    expect(output.stderr.split(`touched ${file}`)).toHaveLength(opens + 1);
  }
});

test("the YAML parser is loaded only when there is a settings.yaml", async () => {
  await using hushport = new Hushport();
  async function loadsParser() {
    const { output } = await hushport.serve([], { env: reportingAccess });
    await succeeds(hushport, ["stop"]);
    const chunks = output.stderr.match(/(?<=^touched ).*dist.*js$/gm);
    const paths = chunks.map((chunk) => (chunk.startsWith("file:") ? new URL(chunk) : chunk));
    return paths.some((path) => readFileSync(path, "utf8").includes("TAB_AS_INDENT"));
  }
  expect(await loadsParser()).toBe(false);
  write(hushport, "settings.yaml", "mcp:\n");
  expect(await loadsParser()).toBe(true);
});
