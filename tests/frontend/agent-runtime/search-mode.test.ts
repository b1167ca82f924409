import { expect, test } from "bun:test";
import { stepSearch } from "@hushport/agent-runtime/tools/search-mode";

const tool = (name: string, description?: string, properties = {}) => ({
  name,
  description,
  inputSchema: { type: "object", properties },
});

const tools = [
  tool("github__listPullRequests", "Lists what waits for review"),
  tool("files__delete_file", "Unlinks a path"),
  tool("files__copy_file", "Duplicates a path"),
  tool("maps__route", "Gives directions", { mode: { description: "driving or walking" }, odd: null }),
  tool("weather__forecast", "查询城市天气"),
  tool("verbose", "🙂 ".repeat(5000)),
];

const step = (name: string, input: unknown) => stepSearch(name, input, async () => tools);
const search = async (query: string, limit?: number) =>
  JSON.parse((await step("search_tools", { query, ...(limit && { limit }) })).result.content[0].text);

test.each([
  ["pull request", "github__listPullRequests"],
  ["GitHub", "github__listPullRequests"],
  ["deleting files", "files__delete_file"],
  ["remove a file", "files__delete_file"],
  ["forecest", "weather__forecast"],
  ["walking", "maps__route"],
  ["天气", "weather__forecast"],
  ["files__copy_file", "files__copy_file"],
])("%s finds %s first", async (query, name) => {
  expect((await search(query)).tools[0].name).toBe(name);
});

test("a query with no word lists the tools, within the limit and in brief", async () => {
  expect(await search("*", 2)).toMatchObject({ tools: { length: 2 }, matched: 6, searched: 6 });
  expect((await search("verbose")).tools[0].description.length).toBeLessThan(250);
  expect(await search("zebra")).toEqual({ tools: [], matched: 0, searched: 6 });
});

test.each([
  ["search_tools", undefined, "query"],
  ["search_tools", { query: "a".repeat(1001) }, "1000"],
  ["search_tools", { query: "a", limit: 0 }, "limit"],
  ["describe_tool", { name: "constructor" }, "search_tools"],
  ["call_tool", { name: "maps__route", mode: "driving" }, "in arguments"],
  ["call_tool", { name: "maps__route", arguments: "{}" }, "arguments"],
])("bad input to %s is a tool error that a model can act on", async (name, input, hint) => {
  expect((await step(name, input)).result).toEqual({
    content: [{ type: "text", text: expect.stringContaining(hint) }],
    isError: true,
  });
});
