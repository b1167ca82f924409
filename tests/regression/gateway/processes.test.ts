import { expect, test } from "bun:test";
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { overHttp, textOf } from "../support/clients.ts";
import { Hushport, node, until } from "../support/hushport.ts";
import { callJson, callText, isAlive, unruly } from "../support/servers.ts";

async function running(habits = [], env = {}) {
  const hushport = new Hushport(env);
  const served = await hushport.serve();
  const server = unruly(hushport, "it", habits);
  await hushport.save(server.connector);
  const client = await overHttp(`${hushport.url}/mcp`, await hushport.agentToken());
  const dispose = () => client.close().then(() => hushport[Symbol.asyncDispose]());
  return { hushport, served, server, client, [Symbol.asyncDispose]: dispose };
}

const endings = {
  disable: ({ hushport }) => hushport.run(["disable", "it"]),
  remove: ({ hushport }) => hushport.api("DELETE", "connectors?id=it"),
  edit: ({ hushport, server }) => hushport.save({ ...server.connector, args: [] }),
  stop: ({ hushport }) => hushport.run(["stop"]),
  "a kill and the next start": async ({ hushport, served }) => {
    served.child.kill("SIGKILL");
    await served.exited;
    await hushport.serve();
  },
};

test.each(Object.keys(endings))("%s ends the whole process tree, though it ignores SIGTERM", async (ending) => {
  await using all = await running(["stubborn"]);
  const pids = [...(await callJson(all.client, "it__breed")), ...all.server.starts()];
  expect(pids.map(isAlive)).toEqual([true, true, true]);
  await endings[ending](all);
  await until(() => !pids.some(isAlive), "the tree to end");
});

test("a crash leaves no grandchild, not even one that left the process group", async () => {
  await using all = await running();
  const pids = await callJson(all.client, "it__breed");
  await until(() => existsSync(join(all.hushport.home, "processes", String(pids[1]))), "the grandchild to be noticed");
  await callText(all.client, "it__crash");
  expect(await until(() => !pids.some(isAlive), "the grandchildren to end")).toBe(true);
});

test("a crash fails the calls in flight with its last output, repeats none, and the next call starts afresh", async () => {
  await using all = await running();
  const { client, server, hushport } = all;
  const waiting = client.callTool({ name: "it__sleep", arguments: { ms: 60_000 } });
  await callText(client, "it__sleep", { ms: 100 });
  for (const result of await Promise.all([waiting, client.callTool({ name: "it__crash" })])) {
    expect(result.isError).toBe(true);
    expect(textOf(result)).toMatch(/exited with code 3[\s\S]*out of cheese/);
  }
  expect((await hushport.view("it")).status).toMatchObject({ state: "error", code: "exited" });
  expect((await callJson(client, "it__seen")).filter((method) => method === "tools/call")).toHaveLength(1);
  expect([server.starts().length, (await hushport.view("it")).status.state]).toEqual([2, "ready"]);
});

test("a server that keeps failing is started less and less often", async () => {
  await using all = await running(["dies"]);
  const texts = [];
  for (let call = 0; call < 30; call++) texts.push(await callText(all.client, "it__echo"));
  expect(texts.filter((text) => !text.includes("cannot open the database"))).toEqual([]);
  expect(texts.at(-1)).toContain("keeps failing");
  expect(all.server.starts().length).toBeLessThan(8);
});

test("a banner on stdout goes to the log", async () => {
  await using all = await running(["banner"]);
  expect(await callText(all.client, "it__echo", { text: "fine" })).toBe("fine");
  expect((await all.hushport.run(["logs", "it"])).stdout).toContain("Welcome to the server!");
});

test("a command is found on the login shell's PATH, and a missing one is named", async () => {
  await using all = await running([], { SHELL: "/bin/sh" });
  const { hushport, server } = all;
  const tools = join(hushport.userHome, "tools");
  mkdirSync(tools);
  symlinkSync(node, join(tools, "only-in-profile"));
  writeFileSync(join(hushport.userHome, ".profile"), `echo hello\nexport PATH="${tools}:$PATH"\n`);
  const testWith = async (command) => {
    await hushport.save({ ...server.connector, command });
    return (await hushport.api("POST", "connectors/test", { id: "it" })).body;
  };
  expect((await testWith("only-in-profile")).ok).toBe(true);
  expect((await testWith("nowhere-at-all")).error).toEqual({
    code: "command-not-found",
    message: expect.stringContaining("nowhere-at-all"),
  });
});
