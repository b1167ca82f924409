import { expect, test } from "bun:test";
import { legacyClient, overHttp } from "../support/clients.ts";
import { Hushport, until } from "../support/hushport.ts";
import { callText, hearing, post, rpc, toolNames, unruly } from "../support/servers.ts";

async function started(...servers: [id: string, habits?: string[]][]) {
  const hushport = new Hushport();
  await hushport.serve();
  const made = servers.map(([id, habits]) => unruly(hushport, id, habits));
  for (const { connector } of made) await hushport.save(connector);
  const token = await hushport.agentToken();
  const connect = (client = legacyClient()) => overHttp(`${hushport.url}/mcp`, token, client);
  const restart = async () => {
    await hushport.run(["stop"]);
    await hushport.serve();
  };
  return Object.assign(hushport, { made, token, connect, restart });
}

test("after a restart, each kind of client lists what it did before, and no server starts", async () => {
  await using hushport = await started(["one"]);
  const listAll = async () => {
    await using plain = await hushport.connect();
    await using sampling = await hushport.connect(legacyClient({ sampling: {} }));
    return [await toolNames(plain), await toolNames(sampling)];
  };
  const before = await listAll();
  expect(before.map((names) => names.includes("one__for-sampling"))).toEqual([false, true]);
  await hushport.restart();
  expect(await listAll()).toEqual(before);
  expect(hushport.made[0].starts()).toHaveLength(2);
});

test("a stale catalogue is corrected and announced when the server next starts", async () => {
  await using hushport = await started(["one"]);
  await hushport.api("POST", "connectors/test", { id: "one" });
  await hushport.restart();
  await hushport.made[0].listAlso(["fresh"]);
  const { client, has } = hearing(legacyClient());
  await using _ = await hushport.connect(client);
  expect(await toolNames(client)).not.toContain("one__fresh");
  await callText(client, "one__echo", { text: "wake" });
  await until(() => has("notifications/tools/list_changed"));
  expect(await toolNames(client)).toContain("one__fresh");
});

test("a slow server holds up no listing, and is announced when it comes", async () => {
  await using hushport = await started(["quick"], ["slow", ["slow"]], ["dead", ["dies"]]);
  const { client, has } = hearing(legacyClient());
  await using _ = await hushport.connect(client);
  const names = await toolNames(client);
  expect([names.includes("quick__echo"), names.includes("slow__echo")]).toEqual([true, false]);
  await until(() => has("notifications/tools/list_changed"));
  expect(await toolNames(client)).toContain("slow__echo");
  expect(hushport.made[2].starts()).toHaveLength(1);
});

test("one bad tool is left out and named, and endless paging is refused", async () => {
  await using hushport = await started(["flawed", ["bad-tool"]], ["endless", ["endless"]]);
  const endless = await hushport.api("POST", "connectors/test", { id: "endless" });
  expect(endless.body.error).toMatchObject({ code: "too-large", message: expect.stringContaining("10,000 tools") });
  await using client = await hushport.connect();
  expect(await toolNames(client)).toContain("flawed__echo");
  expect(await toolNames(client)).not.toContain("flawed__broken");
  expect((await hushport.view("flawed")).status.message).toContain("broken");
});

test("names on /mcp are valid, unique, the same after a restart, and reach their own tool", async () => {
  const long = "l".repeat(64);
  await using hushport = await started(["a"], ["a__b"], [long]);
  const own = [
    ["b__c", "files.read", "files/read", "files_read", "天气", "x".repeat(80), `${"x".repeat(80)}y`],
    ["c"],
    ["d"],
  ];
  await Promise.all(hushport.made.map((server, at) => server.listAlso(own[at])));
  await using client = await hushport.connect();
  const names = await toolNames(client);
  expect(names.filter((name) => !/^[A-Za-z0-9_-]{1,48}$/.test(name))).toEqual([]);
  expect(new Set(names).size).toBe(names.length);
  expect(names).toEqual(expect.arrayContaining(["a__b__c", "a__files_read", "a__b__echo"]));

  const builtIn = /__(echo|whoami|seen|crash|sleep|big|deep|media|breed|ask|flood)(_[0-9a-f]{8})?$/;
  const reached = await Promise.all(names.filter((name) => !builtIn.test(name)).map((name) => callText(client, name)));
  expect(reached.sort()).toEqual(own.flat().sort());
  await hushport.restart();
  expect(
    (await post(`${hushport.url}/mcp`, hushport.token, rpc("tools/list"))).body.result.tools.map(({ name }) => name),
  ).toEqual(names);
});

test("a session outlives a restart, belongs to its agent alone, and ends when deleted", async () => {
  await using hushport = await started();
  const hello = await post(`${hushport.url}/mcp`, hushport.token, rpc("initialize", { protocolVersion: "2025-06-18" }));
  const session = { "mcp-session-id": hello.headers.get("mcp-session-id") };
  const ping = async (token) => (await post(`${hushport.url}/mcp`, token, rpc("ping"), session)).status;
  const other = await hushport.agentToken("other");
  expect(await ping(other)).toBe(404);
  await hushport.restart();
  expect([
    await ping(other),
    await ping(hushport.token),
    await ping("wrong"),
    await ping(hushport.runtime.adminToken),
  ]).toEqual([404, 200, 401, 401]);
  await fetch(`${hushport.url}/mcp`, {
    method: "DELETE",
    headers: { ...session, authorization: `Bearer ${hushport.token}` },
  });
  expect(await ping(hushport.token)).toBe(404);
});
