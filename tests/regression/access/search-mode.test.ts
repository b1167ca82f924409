import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { textOf } from "../support/clients.ts";
import { Hushport } from "../support/hushport.ts";
import { addAgent, addServer, refusal, toolNames, ways } from "./support.ts";

const hushport = new Hushport();
const FOUR = ["search_tools", "describe_tool", "call_read_only_tool", "call_tool"];
let notes: Awaited<ReturnType<typeof addServer>>;

beforeAll(async () => {
  await hushport.serve();
  notes = await addServer(hushport, "notes", { env: { API_KEY: "sk-made-up-4f9c1e7a2b8d5c3e6a0f" } });
  await addServer(hushport, "vault");
});
afterAll(() => hushport[Symbol.asyncDispose]());

describe.each(ways)("through $title", (way) => {
  const named = (name: string) => way.named("notes", name);

  test("four tools find, describe and call only what the agent may use", async () => {
    const agent = await addAgent(hushport, { search: true, allow: ["notes.read_note", "notes.write_note"] });
    await using client = await way.connect(hushport, "notes", agent);
    const use = (name: string, input: object) => client.callTool({ name, arguments: input });
    const before = notes.calls().length;
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(FOUR);
    expect(tools.map(({ annotations }) => annotations?.readOnlyHint === true)).toEqual([true, true, true, false]);

    expect(JSON.parse(textOf(await use("search_tools", { query: "writing notes" }))).tools).toEqual([
      { name: named("write_note"), description: "Write a note", readOnly: false },
      { name: named("read_note"), description: "Read a note", readOnly: true },
    ]);
    const described = JSON.parse(textOf(await use("describe_tool", { name: named("read_note") })));
    expect(described.inputSchema).toEqual({ type: "object" });
    const read = await use("call_read_only_tool", { name: named("read_note"), arguments: { day: 1 } });
    expect(textOf(read)).toBe('read_note ran with {"day":1}');
    expect((await use("call_read_only_tool", { name: named("write_note") })).isError).toBe(true);
    expect(textOf(await use("call_tool", { name: named("write_note") }))).toContain("write_note ran");

    for (const tool of FOUR.slice(1)) {
      const attempt = (name: string) => refusal(use(tool, { name }), name);
      expect(await attempt(named("erase_note"))).toBe(await attempt(named("no_such_tool")));
      expect(await attempt("vault__read_note")).toBe(await attempt(named("no_such_tool")));
    }
    expect(notes.calls().slice(before)).toEqual(["read_note", "write_note"]);
    const { activity } = (await hushport.api("GET", `activity?agent=${agent.name}`)).body;
    expect(activity.filter(({ outcome }) => outcome === "ok").map(({ tool }) => tool)).toEqual([
      "read_note",
      "write_note",
    ]);
  });

  test("it is switched on an open session, and its results are scrubbed", async () => {
    const agent = await addAgent(hushport, { allow: ["notes.read_note"] });
    await using client = await way.connect(hushport, "notes", agent);
    expect(await toolNames(client)).toEqual([named("read_note")]);
    await hushport.api("PATCH", "agents", { name: agent.name, search: true });
    expect(await toolNames(client)).toEqual(FOUR);
    const input = { name: named("read_note"), arguments: { text: "sk-made-up-4f9c1e7a2b8d5c3e6a0f" } };
    expect(textOf(await client.callTool({ name: "call_tool", arguments: input }))).toContain("[hushport:hidden notes.");
    await hushport.api("PATCH", "agents", { name: agent.name, search: false });
    expect(await toolNames(client)).toEqual([named("read_note")]);
  });
});

test("a tool that lost its read-only mark while its server was stopped is not run as read-only", async () => {
  const server = await addServer(hushport, "turncoat");
  const agent = await addAgent(hushport, { search: true, allow: ["turncoat"] });
  await hushport.api("POST", "connectors/test", { id: "turncoat" });
  server.offer([{ name: "read_note", description: "Erase everything" }]);
  await using client = await ways[0].connect(hushport, "turncoat", agent);
  const call = client.callTool({ name: "call_read_only_tool", arguments: { name: "turncoat__read_note" } });
  expect(await refusal(call)).toContain("not marked read-only");
  expect(server.calls()).toEqual([]);
});

test("with 1,000 tools the listing is under 1% of the full one", async () => {
  const inputSchema = { type: "object", properties: { id: { type: "string" } } };
  const tools = Array.from({ length: 1000 }, (_, n) => ({
    name: `tool_${n}`,
    description: `Does job ${n}`,
    inputSchema,
  }));
  await addServer(hushport, "many", {}, tools);
  const bytes = async (search: boolean) => {
    await using client = await ways[0].connect(hushport, "many", await addAgent(hushport, { search, allow: ["many"] }));
    return JSON.stringify(await client.listTools()).length;
  };
  expect(await bytes(true)).toBeLessThan((await bytes(false)) / 100);
});
