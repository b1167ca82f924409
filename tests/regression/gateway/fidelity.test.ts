import { afterAll, beforeAll, expect, test } from "bun:test";
import { join } from "node:path";
import { legacyClient, modernClient, overHttp } from "../support/clients.ts";
import { fixture, Hushport, node, until } from "../support/hushport.ts";
import { callText, hearing, post, rpc, toolNames } from "../support/servers.ts";

const hushport = new Hushport();
beforeAll(() => hushport.serve());
afterAll(() => hushport[Symbol.asyncDispose]());

const tool = (name, more = {}) => ({ name, inputSchema: { type: "object" }, ...more });
let agents = 0;

async function scripted(id, script) {
  const file = join(hushport.userHome, `${id}.json`);
  await Bun.write(file, JSON.stringify(script));
  await hushport.save({ id, transport: "stdio", command: node, args: [fixture("scripted-server.mjs"), file] });
}

const tokenFor = (...allow) => hushport.agentToken(`agent-${++agents}`, { allow });

test.each([legacyClient, modernClient])(
  "items that a client would refuse are mended, and hide no list (%p)",
  async (makeClient) => {
    const tools = [
      tool("dangling", { outputSchema: { type: "object", properties: { a: { $ref: "#/$defs/none" } } } }),
      tool("pattern", {
        outputSchema: { type: "object", properties: { a: { type: "string", pattern: "^[\\w\\_-]+$" } } },
      }),
      tool("icon", { icons: [{ src: "data:,", sizes: "48x48" }], annotations: { readOnlyHint: true } }),
      tool("nulls", { description: null, inputSchema: { required: null }, annotations: { title: null } }),
      tool("sound", { outputSchema: { type: "object", properties: { a: { type: "string" } } } }),
    ];
    await scripted("sloppy", {
      "tools/list": { tools },
      "prompts/list": { prompts: [{ name: "p", arguments: [{ name: "a", description: null, required: null }] }] },
      "resources/list": {
        resources: [{ uri: "a://b", name: "b", annotations: { lastModified: "2025-01-12T15:00:58" } }],
      },
    });
    await using client = await overHttp(`${hushport.url}/mcp/sloppy`, await tokenFor("sloppy"), makeClient());
    expect((await client.listTools()).tools).toEqual([
      tool("dangling"),
      tool("pattern"),
      tool("icon", { annotations: { readOnlyHint: true } }),
      tool("nulls", { annotations: {} }),
      tools[4],
    ]);
    expect((await client.listPrompts()).prompts).toEqual([{ name: "p", arguments: [{ name: "a" }] }]);
    expect((await client.listResources()).resources).toEqual([{ uri: "a://b", name: "b" }]);
  },
);

test("two servers' output schemas with one $id stay apart", async () => {
  for (const id of ["left", "right"]) {
    const outputSchema = { $id: "Output", type: "object", required: [id] };
    await scripted(id, {
      "tools/list": { tools: [tool("get", { outputSchema })] },
      "tools/call": { content: [], structuredContent: { [id]: 1 } },
    });
  }
  await using client = await overHttp(`${hushport.url}/mcp`, await tokenFor("left", "right"));
  await client.listTools();
  for (const id of ["left", "right"])
    expect((await client.callTool({ name: `${id}__get` })).structuredContent).toEqual({ [id]: 1 });
});

test("an integer beyond 2^53 keeps its digits on the way there and back", async () => {
  await scripted("exact", { "tools/list": { tools: [tool("echo")] } });
  const args = '{"id":1234567890123456789,"ratio":0.30000000000000004,"list":[-9007199254740993]}';
  const response = await fetch(`${hushport.url}/mcp/exact`, {
    method: "POST",
    headers: { authorization: `Bearer ${await tokenFor("exact")}`, "content-type": "application/json" },
    body: `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":${args}}}`,
  });
  expect(await response.text()).toContain(`"arguments":${args}`);
});

test("an app's unlisted page and its own tool names work on /mcp", async () => {
  const extensions = { "io.modelcontextprotocol/ui": {} };
  const uri = "ui://board/page";
  await scripted("board", {
    capabilities: { extensions },
    "tools/list": { tools: [tool("show", { _meta: { ui: { resourceUri: uri } } }), tool("refresh")] },
    "resources/read": { contents: [{ uri, text: "<p>" }] },
  });
  await using host = await overHttp(`${hushport.url}/mcp`, await tokenFor("board"), legacyClient({ extensions }));
  expect(await toolNames(host)).toEqual(["board__show", "board__refresh"]);
  expect(host.getServerCapabilities().extensions).toEqual(extensions);
  expect((await host.readResource({ uri })).contents).toEqual([{ uri, text: "<p>" }]);
  expect((await host.callTool({ name: "refresh" })).structuredContent.params.name).toBe("refresh");
  await using limited = await overHttp(
    `${hushport.url}/mcp`,
    await tokenFor("board.show"),
    legacyClient({ extensions }),
  );
  expect(await callText(limited, "refresh").catch(String)).toContain("Unknown tool");
});

test("a task id that two servers gave is refused rather than guessed", async () => {
  for (const id of ["first", "second"]) {
    await scripted(id, {
      "tools/list": { tools: [tool("run")] },
      "tools/call": { task: { taskId: "1" } },
      "tasks/get": { owner: id },
    });
  }
  const token = await tokenFor("first", "second");
  const send = async (method, params) => (await post(`${hushport.url}/mcp`, token, rpc(method, params))).body;
  await send("tools/call", { name: "first__run" });
  expect((await send("tasks/get", { taskId: "1" })).result).toEqual({ owner: "first" });
  await send("tools/call", { name: "second__run" });
  expect((await send("tasks/get", { taskId: "1" })).error.message).toContain("Both first and second");
});

test("an HTTP session's subscription goes on after a restart", async () => {
  await hushport.save({
    id: "notes",
    transport: "stdio",
    command: node,
    args: [fixture("era-server.mjs"), "legacy-stdio"],
  });
  const { client, has } = hearing(legacyClient());
  await using _ = await overHttp(`${hushport.url}/mcp/notes`, await tokenFor("notes"), client);
  await client.subscribeResource({ uri: "note://same" });
  await hushport.run(["restart"]);
  expect(await until(async () => (await callText(client, "touch")) && has("notifications/resources/updated"))).toBe(
    true,
  );
});
