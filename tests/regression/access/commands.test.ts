import { afterAll, beforeAll, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { overBridge, overHttp } from "../support/clients.ts";
import { Hushport, until } from "../support/hushport.ts";
import { addAgent, addServer, refusal, toolNames, usualTools, ways } from "./support.ts";

const hushport = new Hushport();
const escaping = "odd\u001b]0;title\u0007\u009b2J\nname";
let notes: Awaited<ReturnType<typeof addServer>>;

beforeAll(async () => {
  await hushport.serve();
  notes = await addServer(hushport, "notes", {}, [...usualTools, { name: escaping }]);
  await addServer(hushport, "vault");
});
afterAll(() => hushport[Symbol.asyncDispose]());

const storedText = () =>
  readdirSync(hushport.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
    .join("\n");

test("a token is shown once, stored hashed, kept through changes and ended by revoking", async () => {
  const made = await hushport.json(["agent", "add", "ci", "--allow", "notes.read_*", "--allow", "vault.erase_note"]);
  expect(made).toEqual({ name: "ci", token: expect.any(String), url: `${hushport.url}/mcp` });
  await using client = await overHttp(made.url, made.token);
  expect(await toolNames(client)).toEqual(["notes__read_note", "vault__erase_note"]);
  expect((await hushport.run(["agent", "add", "ci"])).code).toBe(1);
  expect(storedText() + (await hushport.run(["agent", "list", "--json"])).stdout).not.toContain(made.token);
  expect((await hushport.run(["agent", "list"])).stdout).toMatch(
    /ci +notes\.read_\* vault\.erase_note +off +user +\d{4}-/,
  );

  await hushport.run(["agent", "set", "ci", "--none"]);
  expect(await toolNames(client)).toEqual([]);
  await hushport.run(["agent", "set", "ci", "--search"]);
  expect(await toolNames(client)).toContain("search_tools");
  await hushport.run(["agent", "set", "ci", "--all", "--no-search"]);
  expect(await toolNames(client)).toHaveLength(7);

  await hushport.run(["agent", "revoke", "ci"]);
  const again = await hushport.json(["agent", "add", "ci"]);
  const status = async (token: string) =>
    (await fetch(made.url, { method: "POST", headers: { authorization: `Bearer ${token}` } })).status;
  expect(await status(made.token)).toBe(401);
  expect(await status(again.token)).not.toBe(401);
});

test("wrong input is refused with its reason, and a pattern that matches nothing is pointed out", async () => {
  const run = (...args: string[]) => hushport.run(["agent", ...args]);
  expect(await run("add", "Bad Name")).toMatchObject({ code: 1, stderr: expect.stringContaining("lower-case") });
  expect(await run("add", "x", "--allow", "a,b")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("ID.TOOL"),
  });
  expect((await run("add", "x", "--allow", "notes__read_note")).stderr).toContain("matches no connector");
  expect((await run("set", "x")).code).toBe(2);
  expect((await run("set", "x", "--all", "--none")).code).toBe(2);
  expect((await run("revoke", "nobody")).code).toBe(1);
  expect((await hushport.run(["activity", "--limit", "many"])).code).toBe(2);
  expect((await hushport.api("GET", "activity?limit=-1")).status).toBe(400);
});

test("a bridge creates its agent on first use, but not again once it is revoked", async () => {
  const connect = async () => {
    await using client = await overBridge(hushport, ["--agent", "editor"]);
    return await toolNames(client);
  };
  expect(await connect()).toHaveLength(7);
  await hushport.run(["agent", "revoke", "editor"]);
  expect(await refusal(connect())).not.toBe("succeeded");
  const { agents } = (await hushport.api("GET", "agents")).body;
  expect(agents.find(({ name }) => name === "editor").revoked).toBe(true);
});

test.each(ways)("activity has each call's outcome through $title, and no argument or result", async (way) => {
  const agent = await addAgent(hushport, { allow: ["notes.*_note"] });
  await using client = await way.connect(hushport, "notes", agent);
  const params = (name: string, input = {}) => ({ name: way.named("notes", name), arguments: input });
  await client.callTool(params("read_note", { text: "a private argument" }));
  await client.callTool(params("write_note", { fail: true }));
  await refusal(client.callTool(params("hidden")));
  const [before, cancel] = [notes.calls().length, new AbortController()];
  const options = [...(way.modern ? [] : [undefined]), { signal: cancel.signal }];
  const hanging = refusal(client.callTool(params("erase_note", { hang: true }), ...options));
  await until(() => notes.calls().length > before, "the call");
  cancel.abort();
  await hanging;
  await until(async () => (await hushport.api("GET", `activity?agent=${agent.name}`)).body.activity.length === 4);

  const entry = (tool: string, outcome: string) => {
    const [time, durationMs] = [expect.stringMatching(/^\d{4}-.*Z$/), expect.any(Number)];
    return { time, agent: agent.name, connector: "notes", tool, durationMs, outcome };
  };
  expect((await hushport.json(["activity", "--agent", agent.name, "--connector", "notes"])).activity).toEqual([
    entry("read_note", "ok"),
    entry("write_note", "error"),
    entry("hidden", "denied"),
    entry("erase_note", "cancelled"),
  ]);
  expect(storedText()).not.toContain("a private argument");
});

test("--follow prints each matching call once, and no escape sequence", async () => {
  const agent = await addAgent(hushport);
  await using client = await ways[1].connect(hushport, "notes", agent);
  await using other = await ways[1].connect(hushport, "vault", agent);
  await client.callTool({ name: "read_note" });
  const filter = ["--agent", agent.name, "--connector", "notes"];
  const { output } = hushport.start(["activity", "--follow", ...filter]);
  await until(() => output.stdout.includes("read_note"), "the earlier call");
  await other.callTool({ name: "erase_note" });
  await client.callTool({ name: escaping });
  await until(() => output.stdout.includes("odd"), "the later call");
  expect(output.stdout.trim().split("\n")).toHaveLength(2);
  const printed = await Promise.all([[], ["--json"]].map((more) => hushport.run(["activity", ...filter, ...more])));
  for (const { stdout } of [output, ...printed]) expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});
