import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { answering, legacyClient, modernClient, overBridge, overHttp, textOf } from "../support/clients.ts";
import { fixture, Hushport, node, until } from "../support/hushport.ts";
import { callText, hearing, httpServer, post, rpc, toolNames, unruly } from "../support/servers.ts";

const hushport = new Hushport();
const kinds = ["legacy-stdio", "legacy-http", "legacy-sse", "modern-stdio", "modern-http"];
const cleanUp = new AsyncDisposableStack();

beforeAll(async () => {
  await cleanUp.use(hushport).serve();
  for (const id of kinds) {
    if (id.endsWith("stdio"))
      await hushport.save({ id, transport: "stdio", command: node, args: [fixture("era-server.mjs"), id] });
    else await hushport.save({ id, transport: "http", url: cleanUp.use(await httpServer(id)).url });
  }
});
afterAll(() => cleanUp.disposeAsync());

async function overSse(client) {
  const headers = { authorization: `Bearer ${await hushport.agentToken("sse")}` };
  await client.connect(new SSEClientTransport(new URL(`${hushport.url}/mcp`), { requestInit: { headers } }));
}

const agents = {
  "an older agent over HTTP": [
    legacyClient,
    async (client) => overHttp(`${hushport.url}/mcp`, await hushport.agentToken("old"), client),
  ],
  "an older agent over HTTP+SSE": [legacyClient, overSse],
  "an older agent over the bridge": [legacyClient, (client) => overBridge(hushport, ["--agent", "old-bridge"], client)],
  "a modern agent over HTTP": [
    modernClient,
    async (client) => overHttp(`${hushport.url}/mcp`, await hushport.agentToken("new"), client),
  ],
  "a modern agent over the bridge": [modernClient, (client) => overBridge(hushport, ["--agent", "new-bridge"], client)],
};

describe.each(Object.keys(agents))("%s", (agent) => {
  const [makeClient, connect] = agents[agent];
  const isModern = makeClient === modernClient;
  const { client, heard, has } = hearing(makeClient({ elicitation: { form: {} } }));
  answering(client, { "elicitation/create": () => ({ action: "accept", content: { name: agent } }) });
  beforeAll(async () => {
    await connect(client);
    await until(
      async () => (await toolNames(client)).filter((name) => name.endsWith("__echo")).length === kinds.length,
    );
  });
  afterAll(() => client.close());

  describe.each(kinds)("with a %s server", (id) => {
    test("unknown fields and _meta pass both ways", async () => {
      const result = await client.callTool({
        name: `${id}__echo`,
        arguments: { text: " né " },
        _meta: { "example/trace": "t1" },
      });
      expect(result).toMatchObject({
        content: [{ text: " né " }],
        novel: { kept: true },
        _meta: { "example/trace": "t1" },
      });
    });

    test("the server's question reaches the agent", async () => {
      expect(await callText(client, `${id}__ask`)).toBe(agent);
    });

    test("progress arrives, and cancelling cancels upstream", async () => {
      const before = Number(await callText(client, `${id}__cancellations`));
      const stop = new AbortController();
      const options = { signal: stop.signal, onprogress: () => stop.abort() };
      const request = { name: `${id}__wait`, arguments: {} };
      const ending = await client
        .callTool(request, ...(isModern ? [options] : [undefined, options]))
        .catch(() => "cancelled");
      expect([ending, stop.signal.aborted]).toEqual(["cancelled", true]);
      await until(async () => Number(await callText(client, `${id}__cancellations`)) === before + 1);
    });

    test("a link resolves to its own connector's resource, though all have that URI", async () => {
      const [{ uri }] = (await client.callTool({ name: `${id}__link`, arguments: {} })).content;
      expect((await client.readResource({ uri })).contents).toEqual([{ uri, text: `from ${id}` }]);
    });

    test("list changes and resource updates arrive", async () => {
      const uri = `hushport://${id}/note://same`;
      await (isModern
        ? client.listen({ toolsListChanged: true, resourceSubscriptions: [uri] })
        : client.subscribeResource({ uri }));
      const before = await toolNames(client);
      heard.length = 0;
      await callText(client, `${id}__grow`);
      await until(() => has("notifications/tools/list_changed"), "a list change");
      await until(async () => (await toolNames(client)).some((name) => name.startsWith(id) && !before.includes(name)));
      await callText(client, `${id}__touch`);
      const update = await until(() => heard.find(({ method }) => method === "notifications/resources/updated"));
      expect(update.params.uri).toBe(uri);
    });
  });
});

test("a URI that several connectors have is refused rather than guessed", async () => {
  await using client = await overHttp(`${hushport.url}/mcp`, await hushport.agentToken("reader"));
  await client.listResources();
  expect(await client.readResource({ uri: "note://same" }).catch(String)).toContain("Several connectors");
});

test.each([
  ["2024-11-05", ["resource", "text"]],
  ["2025-03-26", ["audio", "text"]],
  ["2025-06-18", ["audio", "resource_link"]],
  ["2025-11-25", ["audio", "resource_link"]],
])("an agent of revision %s gets only content that it knows", async (protocolVersion, types) => {
  await hushport.save(unruly(hushport, "raw").connector);
  const url = `${hushport.url}/mcp/raw`;
  const token = await hushport.agentToken(`r${protocolVersion}`);
  const hello = await post(url, token, rpc("initialize", { protocolVersion, capabilities: {} }));
  expect(hello.body.result.protocolVersion).toBe(protocolVersion);
  const batch = [rpc("tools/call", { name: "media" }, "a"), rpc("ping", {}, "b")];
  const { body } = await post(url, token, batch, { "mcp-session-id": hello.headers.get("mcp-session-id") });
  expect(body.map(({ id }) => id)).toEqual(["a", "b"]);
  expect(body[0].result.content.map(({ type }) => type)).toEqual(types);
});

test.each(["exits-on-discover", "ignores-discover"])(
  "a server that %s is reached by initialize, and that is remembered",
  async (habit) => {
    const server = unruly(hushport, habit, [habit]);
    await hushport.save(server.connector);
    for (const name of ["first", "second"]) {
      await using client = await overHttp(
        `${hushport.url}/mcp/${habit}`,
        await hushport.agentToken(`${name}-${habit}`),
        modernClient(),
      );
      expect(textOf(await client.callTool({ name: "seen", arguments: {} }))).not.toContain("server/discover");
    }
    expect(server.starts()).toHaveLength(3);
  },
);

test("after a server's restart, a call opens a new session and is sent once more", async () => {
  const first = await httpServer("legacy-http");
  await hushport.save({ id: "phoenix", transport: "http", url: first.url });
  await using client = await overHttp(`${hushport.url}/mcp/phoenix`, await hushport.agentToken("patient"));
  expect(await callText(client, "echo", { text: "before" })).toBe("before");
  await first[Symbol.asyncDispose]();
  await using _second = await httpServer("legacy-http", Number(new URL(first.url).port));
  const texts = ["a", "b", "c"];
  expect(await Promise.all(texts.map((text) => callText(client, "echo", { text })))).toEqual(texts);
});
