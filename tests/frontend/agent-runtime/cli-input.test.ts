import { expect, test } from "bun:test";
import { resolve } from "node:path";
import { parseServer, parseSettings } from "@hushport/agent-runtime/cli/new-connector";
import { typedArguments } from "@hushport/agent-runtime/cli/tool-arguments";
import { versionNotice } from "@hushport/agent-runtime/control/version-notice";

const typed = (text: string, schema: unknown) =>
  typedArguments([["key", text]], { properties: { key: schema }, $defs: { count: { type: "integer" } } }).key;

test.each([
  ["42", { type: "string" }, "42"],
  ["42", { type: "integer" }, 42],
  ["4.5", { type: ["number", "null"] }, 4.5],
  ["null", { anyOf: [{ type: "integer" }, { type: "null" }] }, null],
  ["false", { type: "boolean" }, false],
  ['["a"]', { type: "array" }, ["a"]],
  ["7", { $ref: "#/$defs/count" }, 7],
  ["2", { enum: [1, 2] }, 2],
  ["2", { enum: ["1", "2"] }, "2"],
  ["true", undefined, true],
  ["plain words", undefined, "plain words"],
  ["12345678901234567890", undefined, "12345678901234567890"],
])("key=%s under %j", (text, schema, value) => expect(typed(text, schema)).toEqual(value));

test.each([
  ["4.5", "integer"],
  ["yes", "boolean"],
  ["", "number"],
  ["12345678901234567890", "integer"],
])("key=%s is refused as %s", (text, type) => expect(() => typed(text, { type })).toThrow(/^key /));

test("a relative command or folder starts at the caller's", () => {
  const folder = import.meta.dirname;
  expect(parseServer(["./run.sh"], "work", folder)).toMatchObject({
    command: resolve(folder, "run.sh"),
    cwd: resolve(folder, "work"),
  });
  expect(parseServer(["npx", "-y", "@scope/server"], undefined, folder)).toMatchObject({
    command: "npx",
    cwd: undefined,
  });
  expect(parseServer(["npx"], "${workspaceFolder}", folder).cwd).toBe("${workspaceFolder}");
});

test("a name given twice is refused, and a header's value may hold a colon", () => {
  expect(() => parseSettings([], ["Cookie: a", "cookie: b"])).toThrow("twice");
  expect(parseSettings([], ["X-Key:  a:b "])).toEqual([{ location: "headers", key: "X-Key", value: "a:b" }]);
});

test("only an older runtime gets the notice", () => {
  expect(versionNotice("0.9.0", "0.10.0")).toContain("hushport restart");
  expect([versionNotice("0.10.0", "0.9.0"), versionNotice("1.0.0", "1.0.0")]).toEqual([undefined, undefined]);
});
