import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { textOf } from "../support/clients.ts";
import { Hushport, until } from "../support/hushport.ts";
import { addAgent, addServer, refusal, toolNames, ways } from "./support.ts";

const hushport = new Hushport();
let notes: Awaited<ReturnType<typeof addServer>>;
let vault: typeof notes;

beforeAll(async () => {
  await hushport.serve();
  notes = await addServer(hushport, "notes", { allowTools: ["read_note", "write_note"] });
  vault = await addServer(hushport, "vault");
  await hushport.api("POST", "connectors/test", { id: "vault" });
});
afterAll(() => hushport[Symbol.asyncDispose]());

const allow = (name: string, patterns: string[] | null) => hushport.api("PATCH", "agents", { name, allow: patterns });

describe.each(ways)("through $title", (way) => {
  const named = (name: string, id = "notes") => way.named(id, name);
  const tryTool = (client, name: string) => refusal(client.callTool({ name, arguments: {} }), name);

  test("allowTools and patterns limit listing and calling, and the rest looks as if it did not exist", async () => {
    const agent = await addAgent(hushport, { allow: ["notes.read_*", "notes.erase_note"] });
    await using client = await way.connect(hushport, "notes", agent);
    const before = notes.calls().length;
    expect(await toolNames(client)).toEqual([named("read_note")]);
    expect(textOf(await client.callTool({ name: named("read_note"), arguments: {} }))).toContain("read_note ran");
    const absent = await tryTool(client, named("no_such_tool"));
    expect(absent).not.toBe("succeeded");
    for (const name of [named("write_note"), named("erase_note"), "vault__read_note"]) {
      expect(await tryTool(client, name)).toBe(absent);
    }
    expect(notes.calls().slice(before)).toEqual(["read_note"]);
    expect(vault.calls()).toEqual([]);
  });

  test("prompts, resources and instructions need the whole connector", async () => {
    const agent = await addAgent(hushport, { allow: ["notes"] });
    await using whole = await way.connect(hushport, "notes", agent);
    const [{ uri }, ...otherResources] = (await whole.listResources()).resources;
    expect(otherResources).toEqual([]);
    expect((await whole.listPrompts()).prompts.map(({ name }) => name)).toEqual([named("greet")]);
    expect((await whole.readResource({ uri })).contents[0].text).toBe("a note");
    expect(whole.getInstructions() ?? "").not.toContain("vault");

    await using part = await way.connect(hushport, "notes", await addAgent(hushport, { allow: ["notes.read_note"] }));
    const request = (method: string, params = {}) => part[method](params).catch(() => ({}));
    expect((await request("listPrompts")).prompts ?? []).toEqual([]);
    expect((await request("listResources")).resources ?? []).toEqual([]);
    expect((await request("listResourceTemplates")).resourceTemplates ?? []).toEqual([]);
    expect(part.getInstructions() ?? "").not.toContain("Instructions of");
    const tryPrompt = (name: string) => refusal(part.getPrompt({ name }), name);
    expect(await tryPrompt(named("greet"))).toBe(await tryPrompt(named("nothing", "nowhere")));
    const tryResource = (asked: string) => refusal(part.readResource({ uri: asked }), asked);
    expect(await tryResource(uri)).toBe(await tryResource("nowhere://nothing"));
    const completion = { ref: { type: "ref/prompt", name: named("greet") }, argument: { name: "who", value: "" } };
    expect(await refusal(whole.complete(completion))).toBe("succeeded");
    expect(await refusal(part.complete(completion))).not.toBe("succeeded");
  });

  test("a change of patterns holds at once on an open session, and the last one gone allows nothing", async () => {
    const agent = await addAgent(hushport, { allow: ["notes.read_note"] });
    await using client = await way.connect(hushport, "notes", agent);
    expect(await tryTool(client, named("read_note"))).toBe("succeeded");
    await allow(agent.name, ["notes.write_note"]);
    expect(await tryTool(client, named("read_note"))).not.toBe("succeeded");
    if (!way.modern) await until(() => client.heard.includes("notifications/tools/list_changed"), "the notice");
    expect(await toolNames(client)).toEqual([named("write_note")]);
    await allow(agent.name, []);
    expect(await tryTool(client, named("write_note"))).not.toBe("succeeded");
    expect(await toolNames(client).catch(() => [])).toEqual([]);
    await allow(agent.name, null);
    expect(await tryTool(client, named("write_note"))).toBe("succeeded");
  });

  test.each(["narrowing", "revoking"])("%s ends a call in flight, and refuses the next", async (action) => {
    const agent = await addAgent(hushport, { allow: ["notes"] });
    await using client = await way.connect(hushport, "notes", agent);
    const before = notes.calls().length;
    const inFlight = refusal(client.callTool({ name: named("write_note"), arguments: { hang: true } }));
    await until(() => notes.calls().length > before, "the call");
    if (action === "narrowing") await allow(agent.name, ["notes.read_note"]);
    else await hushport.api("DELETE", `agents?name=${agent.name}`);
    expect(await inFlight).not.toMatch(/succeeded|timed out/i);
    expect(await tryTool(client, named("write_note"))).not.toBe("succeeded");
    expect(notes.calls().length).toBe(before + 1);
  });

  test("a subscription falls silent once the agent has lost the resource", async () => {
    const agent = await addAgent(hushport, { allow: ["notes"] });
    await using client = await way.connect(hushport, "notes", agent);
    const [{ uri }] = (await client.listResources()).resources;
    await (way.modern ? client.listen({ resourceSubscriptions: [uri] }) : client.subscribeResource({ uri }));
    const notify = { method: "notifications/resources/updated", params: { uri: "notes://today" } };
    const update = () => client.callTool({ name: named("write_note"), arguments: { notify } });
    const updates = () => client.heard.filter((method) => method === notify.method).length;
    await update();
    await until(() => updates() === 1, "the update");
    await allow(agent.name, ["notes.write_note"]);
    await update();
    await allow(agent.name, ["notes.write_note", "notes.read_note"]);
    await Bun.sleep(200);
    expect(updates()).toBe(1);
  });

  test("a connector that is out of reach looks like one that does not exist", async () => {
    const agent = await addAgent(hushport, { allow: ["notes"] });
    const look = async (id: string) => {
      await using client = await way.connect(hushport, id, agent);
      const call = await tryTool(client, named("read_note", id));
      throw new Error(
        JSON.stringify([await toolNames(client), call, client.getServerVersion(), client.getServerCapabilities()]),
      );
    };
    expect(await refusal(look("vault"), "vault")).toBe(await refusal(look("ghost"), "ghost"));
    expect(vault.calls()).toEqual([]);
  });
});
