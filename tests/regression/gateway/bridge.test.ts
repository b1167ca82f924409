import { expect, test } from "bun:test";
import { legacyClient, modernClient, overBridge } from "../support/clients.ts";
import { fixture, Hushport, node, until } from "../support/hushport.ts";
import { callJson, callText, hearing, rpc, toolNames, unruly } from "../support/servers.ts";

async function withConnectors() {
  const hushport = new Hushport();
  await hushport.serve();
  await hushport.save(unruly(hushport, "it").connector);
  await hushport.save({
    id: "notes",
    transport: "stdio",
    command: node,
    args: [fixture("era-server.mjs"), "legacy-stdio"],
  });
  await hushport.run(["stop"]);
  return hushport;
}

test("five bridges started at once make one runtime", async () => {
  await using hushport = await withConnectors();
  const clients = await Promise.all(
    [1, 2, 3, 4, 5].map((n) => overBridge(hushport, ["--agent", `a${n}`, "--connector", "it"])),
  );
  expect(await Promise.all(clients.map((client) => callText(client, "echo", { text: "hi" })))).toEqual(
    Array(5).fill("hi"),
  );
  const { activity } = (await hushport.api("GET", "activity")).body;
  expect(activity.map(({ agent }) => agent).sort()).toEqual(["a1", "a2", "a3", "a4", "a5"]);
  await Promise.all(clients.map((client) => client.close()));
});

test.each([legacyClient, modernClient])("a session goes on after the runtime is killed (%p)", async (makeClient) => {
  await using hushport = await withConnectors();
  const { client, has } = hearing(makeClient({ sampling: {} }));
  await using _ = await overBridge(hushport, ["--agent", "editor"], client);
  const uri = "hushport://notes/note://same";
  await (makeClient === modernClient
    ? client.listen({ resourceSubscriptions: [uri] })
    : client.subscribeResource({ uri }));
  const interrupted = callText(client, "it__sleep", { ms: 60_000 }).catch(String);
  await callText(client, "it__sleep", { ms: 100 });
  process.kill(hushport.runtime.pid, "SIGKILL");
  expect(await interrupted).toContain("may have run");
  expect((await callJson(client, "it__whoami")).capabilities).toEqual({ sampling: {} });
  await until(async () => (await callText(client, "notes__touch")) && has("notifications/resources/updated"));
});

test("stdout holds only protocol, bad lines get errors, and it ends when stdin does", async () => {
  await using hushport = await withConnectors();
  const lines = [
    JSON.stringify(rpc("initialize", { protocolVersion: "2025-06-18" })),
    "",
    "{oops",
    "7",
    JSON.stringify(rpc("ping", {}, "last")),
  ];
  const { code, stdout } = await hushport.run(["stdio", "--agent", "piped", "--except", "it", "--except", "notes"], {
    input: lines.join("\r\n"),
  });
  const answers = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(answers.map(({ id, error }) => String(error?.code ?? id)).sort()).toEqual(["-32600", "-32700", "1", "last"]);
  expect(code).toBe(0);
});

test("--except leaves a connector out, and an unknown --connector is named on stderr", async () => {
  await using hushport = await withConnectors();
  await using client = await overBridge(hushport, ["--agent", "editor", "--except", "it", "--except", "absent"]);
  expect((await toolNames(client)).filter((name) => !name.startsWith("notes__"))).toEqual([]);
  expect(await callText(client, "it__echo").catch(String)).toContain("Unknown tool");
  const unknown = await hushport.run(["stdio", "--agent", "editor", "--connector", "absent"]);
  expect(unknown).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining("No connector") });
});

test("a revoked agent loses its open bridge, and no bridge creates it again", async () => {
  await using hushport = await withConnectors();
  await using client = await overBridge(hushport, ["--agent", "gone", "--connector", "it"]);
  await hushport.run(["agent", "revoke", "gone"]);
  await callText(client, "echo").catch(String);
  expect(await callText(client, "echo").catch(String)).toContain("revoked");
  expect(await hushport.run(["stdio", "--agent", "gone"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("revoked"),
  });
});
