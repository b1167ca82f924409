import { expect, test } from "bun:test";
import { mayReach, mayUseTool, mayUseWhole } from "@hushport/agent-runtime/agents/access";
import { isPattern } from "@hushport/agent-runtime/agents/patterns";
import fc from "fast-check";

const agent = (...allow: string[]) => ({ allow });

test.each([
  ["github", "github", "anything", true],
  ["github", "github-work", "anything", false],
  ["git*", "github-work", "anything", true],
  ["*", "github", "anything", true],
  ["github.get_issue", "github", "get_issue", true],
  ["github.get_issue", "github", "get_issues", false],
  ["github.get_issue", "github", "Get_Issue", false],
  ["*.read_*", "files", "read_file", true],
  ["*.read_*", "files", "unread_file", false],
  ["files.a.b", "files", "a.b", true],
  ["files.a.b", "files", "axb", false],
  ["files.ab*ba", "files", "aba", false],
  ["f*x", "files", "x", false],
])("%s for %s.%s is %p", (pattern, id, tool, allowed) => {
  expect(mayUseTool(agent(pattern), { id }, tool)).toBe(allowed);
});

test("no patterns allow everything, and an empty list nothing", () => {
  const checks = (who) => [
    mayReach(who, { id: "a" }),
    mayUseWhole(who, { id: "a" }),
    mayUseTool(who, { id: "a" }, "t"),
  ];
  expect(checks({})).toEqual([true, true, true]);
  expect(checks(agent())).toEqual([false, false, false]);
  expect(checks(agent("a.*"))).toEqual([true, true, true]);
  expect(checks(agent("a.t*"))).toEqual([true, false, true]);
});

test("a connector's own filter holds whatever the agent may use", () => {
  const allowed = (filter) => ["a", "b"].filter((tool) => mayUseTool(agent("*"), { id: "x", ...filter }, tool));
  expect(allowed({ allowTools: [] })).toEqual([]);
  expect(allowed({ allowTools: ["a"] })).toEqual(["a"]);
  expect(allowed({ denyTools: ["a"] })).toEqual(["b"]);
  expect(allowed({ allowTools: ["a"], denyTools: ["a"] })).toEqual([]);
});

test("a star means what .* means in a regular expression", () => {
  const text = (...signs: string[]) => fc.string({ unit: fc.constantFrom(...signs), minLength: 1, maxLength: 7 });
  const agrees = (glob: string, tool: string) =>
    mayUseTool(agent(`x.${glob}`), { id: "x" }, tool) === new RegExp(`^${glob.replaceAll("*", ".*")}$`).test(tool);
  fc.assert(fc.property(text("a", "b", "*"), text("a", "b"), agrees), { seed: 7, numRuns: 5000 });
});

test("many stars against a long name come to an end", () => {
  expect(mayUseTool(agent(`x.${"*a".repeat(200)}*b`), { id: "x" }, "a".repeat(1_000_000))).toBe(false);
});

test.each(["", "GitHub", ".tool", "id.", "a,b", "a.x,b.y", "a b", "a.x ", "a/b", "a.\u001b"])(
  "%j is no pattern",
  (text) => {
    expect(isPattern(text)).toBe(false);
  },
);
