import { afterAll, beforeAll, expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LoggingMessageNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { legacyClient, modernClient, overBridge, overHttp, textOf } from "../support/clients.ts";
import { fixture, Hushport, node, realServer, until } from "../support/hushport.ts";

const hushport = new Hushport({ PASSED: "e4da3b7fbbce2345d7772b0674a318d5" });
const settings = { STAGE: "production", PORT: "8080", REGION: "us-east-1", MODEL: "text-embedding-3-small" };
const keys = {
  FOO: "5d41402abc4b2a76b9719d911017c592",
  SESSION: "3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c",
  MOTTO: 'Tr0ub4dor&3"xyz',
  DATABASE: "postgres://app:made-up-7Qx2@db.example/app",
};
const KEY = 'pL4nted&9x"Qz/7vK';
const TENANT_ID = "0b9e4c7a-51d3-4f68-a2c9-8e7d6f5a4b3c";
const marker = "[hushport:hidden talk.KEY]";
const record = join(hushport.userHome, "record.json");
let token: string;

beforeAll(async () => {
  await hushport.serve();
  const stdio = { transport: "stdio", command: node };
  await hushport.save({
    ...stdio,
    id: "all",
    args: [realServer("everything")],
    env: { ...settings, ...keys },
    passEnv: ["PASSED"],
  });
  await hushport.save({ ...stdio, id: "files", args: [realServer("filesystem"), hushport.userHome] });
  await hushport.save({
    ...stdio,
    id: "talk",
    args: [fixture("talkative-server.mjs")],
    env: { KEY, TENANT_ID, RECORD: record },
  });
  token = await hushport.agentToken();
});
afterAll(() => hushport[Symbol.asyncDispose]());

const call = async (id, tool, args = {}) => (await hushport.api("POST", "connectors/call", { id, tool, args })).body;

const through = (connect, name: string) => async () => {
  await using client = await connect();
  return textOf(await client.callTool({ name, arguments: {} }));
};

test.each(
  Object.entries({
    "the API": async () => textOf((await call("all", "get-env")).result),
    "the CLI": async () => (await hushport.run(["call", "all.get-env"])).stdout,
    "the CLI's JSON": async () => textOf((await hushport.json(["call", "all.get-env"])).result),
    "/mcp": through(() => overHttp(`${hushport.url}/mcp`, token), "all__get-env"),
    "/mcp/ID": through(() => overHttp(`${hushport.url}/mcp/all`, token), "get-env"),
    "/mcp with a 2.x client": through(() => overHttp(`${hushport.url}/mcp`, token, modernClient()), "all__get-env"),
    "the bridge": through(() => overBridge(hushport, ["--agent", "bridged"]), "all__get-env"),
    "one connector's bridge": through(
      () => overBridge(hushport, ["--agent", "bridged", "--connector", "all"]),
      "get-env",
    ),
  }),
)("through %s, server-everything's environment shows the settings and none of the keys", async (_way, printed) => {
  const hidden = Object.fromEntries(
    [...Object.keys(keys), "PASSED"].map((key) => [key, `[hushport:hidden all.${key}]`]),
  );
  expect(JSON.parse(await printed())).toMatchObject({ ...settings, ...hidden });
});

test("a key is hidden in every place where a server can say it, and an image is left alone", async () => {
  await using client = await overHttp(`${hushport.url}/mcp/talk`, token);
  const heard = [];
  client.setNotificationHandler(LoggingMessageNotificationSchema, ({ params }) => void heard.push(params.data.key));
  const onprogress = ({ message }) => heard.push(message);
  expect(await client.callTool({ name: "say", arguments: {} }, undefined, { onprogress })).toEqual({
    content: [
      { type: "text", text: `"${marker}" ${marker} ${marker}` },
      { type: "image", mimeType: "image/png", data: btoa(KEY) },
    ],
    structuredContent: { [marker]: marker },
  });
  await until(() => heard.length === 2, "both notifications");
  const said = [
    ...heard,
    client.getInstructions(),
    client.getServerVersion().version,
    (await client.listTools()).tools[0].description,
    (await client.listPrompts()).prompts[0].description,
    (await client.getPrompt({ name: "hint" })).messages[0].content.text,
    (await client.listResources()).resources[0].name,
    (await client.readResource({ uri: "note://one" })).contents[0].text,
    (await client.callTool({ name: "fail", arguments: {} }).catch((error) => error)).data.key,
  ];
  expect(said).toEqual(said.map(() => marker));
});

test("errors, stderr and stray output are scrubbed before they reach a log or any other file", async () => {
  await call("talk", "say");
  expect((await call("talk", "fail")).error.message).toContain(`refused ${marker}`);
  expect((await call("talk", "crash")).error.message).toContain(`fatal ${marker}`);
  const logFile = join(hushport.home, "logs", "talk.jsonl");
  await until(() => existsSync(logFile) && readFileSync(logFile, "utf8").includes("fatal"), "the log");
  const { stdout } = await hushport.run(["logs", "talk"]);
  for (const start of ["banner", "split", "fatal"]) expect(stdout).toContain(`${start} ${marker}`);
  const holders = readdirSync(hushport.home, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name), "utf8").includes("pL4nted"),
  );
  expect(holders.map(({ name }) => name)).toEqual(["connectors.json"]);
});

test("an agent that reads Hushport's own files sees no key, and cannot write a marker back", async () => {
  await using client = await overHttp(`${hushport.url}/mcp/files`, token);
  const read = async (path) => textOf(await client.callTool({ name: "read_text_file", arguments: { path } }));
  expect(JSON.parse(await read(join(hushport.home, "runtime.json"))).adminToken).toStartWith("[hushport:hidden ");
  const content = await read(join(hushport.home, "connectors.json"));
  expect(content).toContain(marker);
  for (const part of ["pL4nted", "Tr0ub4dor", "7Qx2", keys.FOO]) expect(content).not.toContain(part);

  const path = join(hushport.userHome, "copy.json");
  const refusal = await client.callTool({ name: "write_file", arguments: { path, content } });
  expect([refusal.isError, textOf(refusal)]).toEqual([true, expect.stringContaining("could replace the real value")]);
  expect((await call("files", "write_file", { path, content })).error.code).toBe("invalid-input");
  expect(existsSync(path)).toBe(false);
});

test("a hidden id stays usable with its own connector alone", async () => {
  await using client = await overHttp(`${hushport.url}/mcp`, token);
  const message = textOf(await client.callTool({ name: "talk__record", arguments: {} }));
  expect(message).toBe("tenant [hushport:hidden talk.TENANT_ID]");
  rmSync(record);
  await client.callTool({ name: "talk__record", arguments: { message } });
  expect(JSON.parse(readFileSync(record, "utf8")).args).toEqual({ message: `tenant ${TENANT_ID}` });
  expect((await client.callTool({ name: "all__echo", arguments: { message } })).isError).toBe(true);
});

test("a per-key setting takes effect on the next call", async () => {
  await hushport.save({ ...(await hushport.view("all")), scrub: { env: { FOO: false, STAGE: true } } });
  expect((await hushport.view("all")).scrubbedKeys.env).toEqual(["STAGE", "SESSION", "MOTTO", "DATABASE"]);
  const printed = JSON.parse(textOf((await call("all", "get-env")).result));
  expect(printed).toMatchObject({ FOO: keys.FOO, STAGE: "[hushport:hidden all.STAGE]" });
});

test("the static tokens of a managed connector and a managed agent are hidden", async () => {
  await using managed = new Hushport();
  const auth = { mode: "static_bearer", static_bearer: { token_ref: "docs" } };
  const servers = [{ name: "docs", url: "http://127.0.0.1:1/mcp", auth }];
  const tokens = {
    docs: { token: "made-up-static-words" },
    reviewer: { token: "made-up-reviewer-words-and-more-words" },
  };
  const path = join(managed.home, "auth.yaml");
  mkdirSync(managed.home, { mode: 0o700 });
  writeFileSync(path, JSON.stringify({ mcp: tokens }), { mode: 0o600 });
  const agents = [{ name: "reviewer", token_ref: "reviewer" }];
  writeFileSync(join(managed.home, "settings.yaml"), JSON.stringify({ mcp: { servers }, agents }));
  await managed.serve();
  await managed.save({
    id: "files",
    transport: "stdio",
    command: node,
    args: [realServer("filesystem"), managed.home],
  });
  const { stdout } = await managed.run(["call", "files.read_text_file", `path=${path}`]);
  expect(JSON.parse(stdout).mcp).toEqual({
    docs: { token: "[hushport:hidden docs.TOKEN]" },
    reviewer: { token: expect.stringContaining("[hushport:hidden hushport.") },
  });
});

test("a client that checks the output schema keeps a result with a marker", async () => {
  await using own = new Hushport();
  await own.run(["add", "it", "--env", `TENANT_ID=${TENANT_ID}`, "--", node, fixture("tenant-server.mjs")]);
  for (const checking of [legacyClient(), modernClient()]) {
    await using client = await overBridge(own, ["--agent", "checker"], checking);
    await client.listTools();
    const { structuredContent } = await client.callTool({ name: "it__whoami", arguments: {} });
    expect(structuredContent).toEqual({ tenant: "[hushport:hidden it.TENANT_ID]", user: "ann" });
  }
});
