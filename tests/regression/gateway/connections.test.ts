import { afterAll, beforeAll, expect, test } from "bun:test";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { answering, legacyClient, modernClient, overBridge, overHttp } from "../support/clients.ts";
import { Hushport, until } from "../support/hushport.ts";
import { callJson, callText, isAlive, unruly } from "../support/servers.ts";

const hushport = new Hushport({ RUNTIME_ONLY: "runtime", PASSED: "from-runtime", HTTPS_PROXY: "http://127.0.0.1:9" });
const project = join(hushport.userHome, "my project");
let agents = 0;

beforeAll(async () => {
  mkdirSync(project);
  await hushport.serve();
});
afterAll(() => hushport[Symbol.asyncDispose]());

async function add(id, habits = [], settings = {}) {
  const server = unruly(hushport, id, habits, settings);
  await hushport.save(server.connector);
  return server;
}

const asNewAgent = async (id, client = legacyClient()) =>
  overHttp(`${hushport.url}/mcp/${id}`, await hushport.agentToken(`agent-${++agents}`), client);

test("a server starts on first use, with its env, its passEnv and a short list of the runtime's", async () => {
  const server = await add("plain", [], { passEnv: ["PASSED"] });
  expect(server.starts()).toEqual([]);
  await using client = await asNewAgent("plain");
  const { env, cwd, capabilities } = await callJson(client, "whoami");
  const expected = ["HOME", "HTTPS_PROXY", "NO_PROXY", "PASSED", "PATH", "STARTS", "TOOLS", "USERPROFILE", "no_proxy"];
  expect(Object.keys(env).sort()).toEqual(expected);
  expect([cwd, capabilities, server.starts().length]).toEqual([hushport.userHome, {}, 1]);
});

test("each agent has its own process, which its next session finds again; a shared one serves all", async () => {
  await add("own");
  await add("common", [], { shared: true });
  const tokens = [await hushport.agentToken("ann"), await hushport.agentToken("bob")];
  const pids = [];
  for (const token of [...tokens, tokens[0]]) {
    await using client = await overHttp(`${hushport.url}/mcp`, token);
    pids.push({
      own: (await callJson(client, "own__whoami")).pid,
      common: (await callJson(client, "common__whoami")).pid,
    });
  }
  expect(pids[1].own).not.toBe(pids[0].own);
  expect(pids[2].own).toBe(pids[0].own);
  expect(new Set(pids.map(({ common }) => common)).size).toBe(1);
});

test.each([legacyClient, modernClient])("the first root is the working folder (%p)", async (makeClient) => {
  await add("rooted", ["${workspaceFolder}"]);
  const rooted = answering(makeClient({ roots: {} }), {
    "roots/list": () => ({ roots: [{ uri: pathToFileURL(project).href }] }),
  });
  await using client = await asNewAgent("rooted", rooted);
  expect(await callJson(client, "whoami")).toMatchObject({ cwd: project, argv: [project] });
  await using rootless = await asNewAgent("rooted", makeClient());
  expect(await callText(rootless, "whoami")).toContain("workspaceFolder");
  expect((await hushport.view("rooted")).status.state).toBe("ready");
});

test("a bridge gives its folder and environment, and its servers end with it", async () => {
  await add("bridged");
  const launch = {
    cwd: project,
    env: { ...hushport.env, AGENT_ONLY: "yes", LANG: "de_DE", ELECTRON_RUN_AS_NODE: "1" },
  };
  const merged = await overBridge(hushport, ["--agent", "editor"], legacyClient(), launch);
  const single = await overBridge(hushport, ["--agent", "editor", "--connector", "bridged"], legacyClient(), launch);
  const [few, all] = [await callJson(merged, "bridged__whoami"), await callJson(single, "whoami")];
  expect([few.cwd, few.env.LANG, few.env.AGENT_ONLY]).toEqual([project, "de_DE", undefined]);
  expect([all.cwd, all.env.AGENT_ONLY, all.env.ELECTRON_RUN_AS_NODE]).toEqual([project, "yes", undefined]);
  await merged.close();
  await until(() => !isAlive(few.pid));
  expect(isAlive(all.pid)).toBe(true);
  await single.close();
});

test("idleSeconds ends a connection, but never during a call", async () => {
  const server = await add("sleepy", [], { idleSeconds: 1 });
  await using client = await asNewAgent("sleepy");
  expect(await callText(client, "sleep", { ms: 2500 })).toBe("awake");
  await until(() => !server.starts().some(isAlive));
  expect(await callText(client, "echo", { text: "again" })).toBe("again");
});

test("a rename keeps the process; an edit of what it runs replaces it", async () => {
  const { connector } = await add("edited");
  await using client = await asNewAgent("edited");
  const { pid } = await callJson(client, "whoami");
  await hushport.save({ ...connector, name: "Renamed" });
  expect((await callJson(client, "whoami")).pid).toBe(pid);
  await hushport.save({ ...connector, args: [...connector.args, "new"] });
  expect((await callJson(client, "whoami")).argv).toEqual(["new"]);
  await until(() => !isAlive(pid));
});

const asked = (name) =>
  answering(legacyClient({ elicitation: {} }), {
    "elicitation/create": () => ({ action: "accept", content: { name } }),
  });

test("a server's request goes to the agent whose call caused it", async () => {
  await add("curious");
  await using first = await asNewAgent("curious", asked("first"));
  await using second = await asNewAgent("curious", asked("second"));
  const answers = await Promise.all([first, second].map((client) => callJson(client, "ask", { after: 200 })));
  expect(answers.map(({ content }) => content.name)).toEqual(["first", "second"]);
});

test("it is refused on a shared connection, when two sessions could have caused it, or when the agent cannot", async () => {
  await add("nosy", [], { shared: true });
  await using onShared = await asNewAgent("nosy", asked("guess"));
  expect(await callJson(onShared, "ask")).toMatchObject({ code: -32601 });

  await add("torn");
  const token = await hushport.agentToken("two-windows");
  await using one = await overHttp(`${hushport.url}/mcp/torn`, token, asked("one"));
  await using two = await overHttp(`${hushport.url}/mcp/torn`, token, asked("two"));
  two.callTool({ name: "sleep", arguments: { ms: 60_000 } }).catch(() => {});
  await until(async () => (await callJson(one, "seen")).filter((method) => method === "tools/call").length > 1);
  expect((await callJson(one, "ask", { after: 500 })).message).toContain("cannot tell");

  await using unable = await asNewAgent("torn");
  expect(await callJson(unable, "ask")).toMatchObject({ code: -32601 });
});

test("an agent that goes away cancels its call upstream", async () => {
  await add("left");
  const token = await hushport.agentToken("leaver");
  await using watcher = await overHttp(`${hushport.url}/mcp/left`, token);
  const leaver = await overHttp(`${hushport.url}/mcp/left`, token);
  await callText(leaver, "echo", { text: "warm" });
  leaver.callTool({ name: "sleep", arguments: { ms: 60_000 } }).catch(() => {});
  await callText(leaver, "sleep", { ms: 300 });
  await leaver.close();
  expect(await until(async () => (await callJson(watcher, "seen")).includes("notifications/cancelled"))).toBe(true);
});
