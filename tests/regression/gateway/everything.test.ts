import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { pathToFileURL } from "node:url";
import { answering, legacyClient, modernClient, overBridge, overHttp, overStdio, textOf } from "../support/clients.ts";
import { Hushport, node, realServer, until } from "../support/hushport.ts";

const hushport = new Hushport();
const server = { command: node, args: [realServer("everything")] };
const capabilities = { elicitation: { form: {} }, sampling: {}, roots: { listChanged: true } };
let token: string;

beforeAll(async () => {
  await hushport.serve();
  await hushport.save({ id: "everything", transport: "stdio", ...server });
  token = await hushport.agentToken();
});
afterAll(() => hushport[Symbol.asyncDispose]());

function capable(makeClient) {
  const client = makeClient(capabilities);
  answering(client, {
    "elicitation/create": () => ({ action: "accept", content: { name: "Ada" } }),
    "sampling/createMessage": () => ({ role: "assistant", model: "m", content: { type: "text", text: "sampled" } }),
    "roots/list": () => ({ roots: [{ uri: pathToFileURL(hushport.userHome).href, name: "home" }] }),
  });
  return client;
}

const call =
  (name, args = {}) =>
  (client) =>
    client.callTool({ name, arguments: args });

const features = {
  instructions: (client) => client.getInstructions(),
  "server info": (client) => client.getServerVersion(),
  tools: async (client) => (await client.listTools()).tools.map(({ execution: _, ...tool }) => tool),
  prompts: async (client) => (await client.listPrompts()).prompts,
  resources: async (client) => (await client.listResources()).resources,
  templates: async (client) => (await client.listResourceTemplates()).resourceTemplates,
  "a resource": async (client) =>
    (await client.readResource({ uri: "demo://resource/static/document/features.md" })).contents,
  "a prompt": (client) => client.getPrompt({ name: "args-prompt", arguments: { city: "Oslo" } }),
  completion: (client) =>
    client.complete({
      ref: { type: "ref/prompt", name: "completable-prompt" },
      argument: { name: "department", value: "E" },
    }),
  text: call("echo", { message: "héllo 世界\n" }),
  image: call("get-tiny-image"),
  annotations: call("get-annotated-message", { messageType: "error", includeImage: true }),
  "structured content": call("get-structured-content", { location: "Chicago" }),
  links: call("get-resource-links", { count: 2 }),
  "bad arguments": call("get-sum", { a: "one" }),
  elicitation: call("trigger-elicitation-request"),
  sampling: call("trigger-sampling-request", { prompt: "hi" }),
  roots: call("get-roots-list"),
};

const ways = {
  "1.x over HTTP": () => overHttp(`${hushport.url}/mcp/everything`, token, capable(legacyClient)),
  "2.x over HTTP": () => overHttp(`${hushport.url}/mcp/everything`, token, capable(modernClient)),
  "1.x over the bridge": () =>
    overBridge(hushport, ["--agent", "old", "--connector", "everything"], capable(legacyClient)),
  "2.x over the bridge": () =>
    overBridge(hushport, ["--agent", "new", "--connector", "everything"], capable(modernClient)),
};

type Agent = ReturnType<typeof legacyClient>;

const withoutMeta = (value) => (value?._meta ? { ...value, _meta: undefined } : value);

describe.each(Object.keys(ways))("%s gets from server-everything what it would get directly", (way) => {
  let direct: Agent;
  let through: Agent;
  beforeAll(async () => {
    [direct, through] = await Promise.all([overStdio(server, capable(legacyClient)), ways[way]()]);
    for (const client of [direct, through]) {
      await until(async () => (await client.listTools()).tools.some(({ name }) => name === "get-roots-list"));
    }
  });
  afterAll(() => Promise.all([direct.close(), through.close()]));

  test.each(Object.keys(features))("%s", async (name) => {
    const expected = await features[name](direct);
    expect(expected).toBeTruthy();
    expect(withoutMeta(await features[name](through))).toEqual(expected);
  });

  test("progress", async () => {
    const steps = [];
    const request = { name: "trigger-long-running-operation", arguments: { duration: 0.3, steps: 3 } };
    const options = { onprogress: ({ progress, total }) => total === 3 && steps.push(progress) };
    const result = await (way.startsWith("1")
      ? through.callTool(request, undefined, options)
      : through.callTool(request, options));
    expect(textOf(result)).toContain("completed");
    expect(steps.slice(0, 2)).toEqual([1, 2]);
  });
});

test("subscriptions, logging and tasks reach an older client on /mcp", async () => {
  const client = legacyClient();
  const heard = [];
  client.fallbackNotificationHandler = async (message) => void heard.push(message);
  await using _ = await overHttp(`${hushport.url}/mcp`, await hushport.agentToken("watcher"), client);
  const [{ uri }] = (await client.listResources()).resources;
  await client.setLoggingLevel("debug");
  await client.subscribeResource({ uri });
  await call("everything__toggle-subscriber-updates")(client);
  await call("everything__toggle-simulated-logging")(client);
  await until(() =>
    heard.some(({ method, params }) => method === "notifications/resources/updated" && params.uri === uri),
  );
  await until(() => heard.some(({ method }) => method === "notifications/message"));

  await client.listTools();
  const kinds = [];
  const research = { name: "everything__simulate-research-query", arguments: { topic: "ports" } };
  for await (const { type } of client.experimental.tasks.callToolStream(research, undefined, { task: {} }))
    kinds.push(type);
  expect([kinds[0], kinds.at(-1)]).toEqual(["taskCreated", "result"]);
});
