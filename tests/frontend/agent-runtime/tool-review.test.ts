import { expect, test } from "bun:test";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { reviewKey } from "@hushport/agent-runtime/tools/comparison";
import { ToolReview } from "@hushport/agent-runtime/tools/tool-review";
import { serviceHome } from "../support/services.ts";

const tool = (description: string, more = {}) => ({ name: "t", description, inputSchema: { type: "object" }, ...more });

async function reviewing(home, holdChanges = true) {
  const connector = { id: "c", holdChanges };
  const review = await ToolReview.open(home.paths, home.events, () => connector.holdChanges);
  return {
    connector,
    see: (tools: object[], profile = "plain") => review.observe("c", profile, tools),
    changes: () => review.changes(connector),
    isHeld: (profile = "plain", name = "t") => review.isHeld(connector, profile, name),
    accept: (changes) =>
      review.accept(
        "c",
        changes.map(({ digest }) => digest),
      ),
  };
}

test("key order and _meta are no change, but the schema and annotations are", async () => {
  using home = serviceHome();
  const { see, changes } = await reviewing(home);
  await see([tool("a", { inputSchema: { type: "object", properties: { x: {}, y: {} } } })]);
  await see([tool("a", { inputSchema: { properties: { y: {}, x: {} }, type: "object" }, _meta: { at: 1 } })]);
  expect(await changes()).toEqual([]);
  await see([
    tool("a", { inputSchema: { type: "object", properties: { y: {} } }, annotations: { readOnlyHint: true } }),
  ]);
  const [{ diff }] = await changes();
  expect(diff).toContainEqual({ change: "added", text: '    "readOnlyHint": true' });
  expect(diff).toContainEqual({ change: "removed", text: '      "x": {},' });
});

test("accepting what was read does not accept a later change", async () => {
  using home = serviceHome();
  const { see, changes, accept, isHeld } = await reviewing(home);
  await see([tool("first")]);
  await see([tool("second")]);
  const read = await changes();
  await see([tool("third")]);
  await accept(read);
  expect(isHeld()).toBe(true);
  expect((await reviewing(home)).isHeld()).toBe(true);
  await accept(await changes());
  expect((await reviewing(home)).isHeld()).toBe(false);
});

test("a change that is taken back clears, and going away first does not hide one", async () => {
  using home = serviceHome();
  const { see, changes } = await reviewing(home, false);
  for (const tools of [[tool("first")], [tool("second")], [tool("first")]]) await see(tools);
  expect(await changes()).toEqual([]);
  for (const tools of [[], [tool("second")]]) await see(tools);
  expect(await changes()).toMatchObject([{ kind: "changed", held: false }]);
});

test("a change is held from every profile, and accepted once for all", async () => {
  using home = serviceHome();
  const { see, changes, accept, isHeld } = await reviewing(home);
  for (const profile of ["plain", "roots"]) await see([tool("first")], profile);
  await see([tool("second")]);
  await see([tool("second")], "sampling");
  expect(["plain", "roots", "sampling"].map((profile) => isHeld(profile))).toEqual([true, true, true]);
  expect(await changes()).toMatchObject([{ kind: "changed" }]);
  await accept(await changes());
  await see([tool("second")], "roots");
  expect(await changes()).toEqual([]);
});

test("a new tool is held only if it came while holding was on", async () => {
  using home = serviceHome();
  const { connector, see, changes } = await reviewing(home, false);
  const named = (...names: string[]) => names.map((name) => tool("a", { name }));
  await see([]);
  await see(named("early"));
  connector.holdChanges = true;
  await see(named("early", "__proto__"));
  expect(await changes()).toMatchObject([{ tool: "__proto__", kind: "new", held: true }]);
});

test("a change is held though it cannot be written, and everything is once the record is damaged", async () => {
  using home = serviceHome();
  const { see, isHeld } = await reviewing(home);
  const path = (name: string) => join(home.data, "tool-review", name);
  await see([tool("first")]);
  mkdirSync(path("c.pending.json"));
  await see([tool("second")]);
  expect(isHeld()).toBe(true);
  rmSync(path("c.pending.json"), { recursive: true });
  writeFileSync(path("c.known.json"), "{");
  await see([tool("first")]);
  expect(isHeld()).toBe(true);
});

test("a change that comes with a change of era is still one, and each era's wording is accepted once", async () => {
  using home = serviceHome();
  const { see, changes, accept } = await reviewing(home, false);
  const [legacy, modern] = ["legacy", "modern"].map((dialect) => reviewKey("plain", { dialect }));
  await see([tool("first"), tool("same", { name: "u" })], legacy);
  await see([tool("second"), tool("same", { name: "u" })], modern);
  expect(await changes()).toMatchObject([{ tool: "t", kind: "changed" }]);
  await accept(await changes());
  await see([tool("first")], legacy);
  await see([tool("second")], modern);
  expect(await changes()).toEqual([]);
});
