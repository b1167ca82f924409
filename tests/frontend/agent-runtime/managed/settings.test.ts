import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as Redacted from "effect/Redacted";
import { failureOf, github, Home, server, servers, tokens } from "./support.ts";

const example = (name: string) => readFileSync(join(import.meta.dirname, "../../../../docs/examples", name), "utf8");

test("the manual's example files load", async () => {
  using home = new Home(example("settings.yaml"), example("auth.yaml"));
  const { outcome, warnings, agents, connectors } = await home.serve();
  expect(warnings).toEqual([]);
  expect(outcome).toEqual({
    github: ["replace-with-the-github-token"],
    search: ["replace-with-the-first-key", "replace-with-the-second-key"],
    tracker: [],
    docs: [],
  });
  expect(connectors.map(({ managed }) => managed.authMode)).toEqual(["static", "static", "oauth", "none"]);
  expect(agents.map(({ name, allow }) => ({ name, allow }))).toEqual([{ name: "reviewer", allow: ["github", "docs"] }]);
});

test.each([undefined, "", "# nothing yet\n", "mcp:\n", "mcp:\n  servers:\n    # - name: a\nagents:\n"])(
  "settings %j declare nothing",
  async (settings) => {
    using home = new Home(settings);
    expect(await home.serve()).toMatchObject({ connectors: [], agents: [], warnings: [] });
  },
);

test.each(["\r\n", "\r"])("a byte order mark and the line ending %j change nothing", async (ending) => {
  const saved = (text: string) => `\uFEFF# Mine.\n${text}`.replaceAll("\n", ending);
  using home = new Home(saved(github), saved("mcp:\n  github:\n    token: plain\n"));
  expect((await home.serve()).outcome).toEqual({ github: ["plain"] });
});

describe("a file that is not exactly right stops the start, with its line and none of its text", () => {
  const agent = (name: string, ref: string, more = "") => `  - name: ${name}\n    token_ref: ${ref}\n${more}`;
  test.each([
    ["an unknown field", `${github}      LEAK: 1\n`, 9],
    ["an unknown section", `${github}LEAK: 1\n`, 9],
    ["a token in place of a reference", servers(server("a", "token: LEAK")), 8],
    ["a duplicate key", `${github}      url: https://LEAK.example\n`, 9],
    ["a duplicate server", servers(server("a"), server("a")), 5],
    ["a duplicate reference", servers(server("a", "token_refs: [a, a]")), 8],
    ["another mode", "mcp:\n  mode: LEAK\n", 2],
    ["another auth mode", `${servers(server("a"))}      auth:\n        mode: LEAK\n`, 6],
    ["an empty auth", `${servers(server("a"))}      auth:\n`, 5],
    ["no static_bearer", `${servers(server("a"))}      auth:\n        mode: static_bearer\n`, 5],
    ["no source", servers(server("a", "{}")), 7],
    ["two sources", servers(server("a", "token_ref: a\n          token_env: HUSHPORT_LEAK")), 7],
    ["no references", servers(server("a", "token_refs: []")), 8],
    ["no URL", "mcp:\n  servers:\n    - name: a\n", 3],
    ["a URL with a password", servers(server("a", undefined, "https://u:LEAK@mcp.example")), 4],
    ["a URL of another scheme", servers(server("a", undefined, "file:///LEAK")), 4],
    ["a name that is no id", servers(server("LEAK")), 3],
    ["allow_http as text", `${github}      allow_http: "LEAK"\n`, 9],
    ["broken syntax", 'mcp:\n  mode: "LEAK" x\n', 2],
    ["a tab", "mcp:\n\tmode: LEAK\n", 2],
    ["an alias of nothing", "mcp:\n  mode: *LEAK\n", 2],
    ["a tag", "mcp:\n  mode: !LEAK global\n", 2],
    ["a second document", "mcp: {}\n---\nLEAK: 1\n", 2],
    ["a list", "- LEAK\n", 1],
    ["a duplicate agent", `agents:\n${agent("a", "x")}${agent("a", "y")}`, 4],
    ["two agents with one reference", `agents:\n${agent("a", "x")}${agent("b", "x")}`, 5],
    ["an allow with nothing after it", `agents:\n${agent("a", "x", "    allow:\n")}`, 4],
    ["a bad pattern", `agents:\n${agent("a", "x", "    allow: [LEAK me]\n")}`, 4],
  ])("%s", async (_name, settings, line) => {
    using home = new Home(settings);
    const error = await failureOf(home.serve());
    expect(error.code).toBe("damaged-file");
    expect(error.message).toContain(`${join(home.path, "settings.yaml")}, line ${line}.`);
    expect(error.message).not.toContain("LEAK");
    expect(home.read("settings.yaml")).toBe(settings);
  });

  test("before any secret is looked up", async () => {
    using home = new Home(`${github}unknown: 1\n`);
    const { loadManaged } = await import("@hushport/agent-runtime/managed/load-managed");
    const read = [];
    const env = new Proxy({}, { get: (_target, name) => void read.push(name) });
    const request = { env, paths: { config: home.path, data: home.path }, kind: "serve", flags: { mcpServers: [] } };
    await failureOf(loadManaged(request));
    expect(read).toEqual([]);
    home.write("settings.yaml", github);
    await loadManaged(request);
    expect(read).toEqual(["HUSHPORT_MCP_TOKEN_GITHUB"]);
  });

  const aliasBomb = Array.from({ length: 12 }, (_, n) => `k${n}: &a${n} [${n ? `*a${n - 1},`.repeat(9) : "x"}]`);
  test.each([
    ["size", `# ${"x".repeat(256 * 1024)}`, "256 KiB"],
    ["connectors", servers(...Array.from({ length: 1001 }, (_, n) => server(`s${n}`))), "1000 connectors"],
    ["aliases", aliasBomb.join("\n"), "too many aliases"],
    ["nesting", "[".repeat(100_000), "nested too deeply"],
    ["encoding", Buffer.from(`\uFEFF${github}`, "utf16le"), "UTF-8"],
  ])("past the limit of %s", async (_name, settings, named) => {
    using home = new Home(settings);
    expect((await failureOf(home.serve())).message).toContain(named);
  });
});

test("a query value stays out of the connector's URL", async () => {
  using home = new Home(servers(server("a", undefined, "https://mcp.example/a?key=LEAK")));
  const [{ url, env }] = (await home.serve()).connectors;
  expect(url).toBe("https://mcp.example/a?key=${KEY}");
  expect(Redacted.value(env.KEY)).toBe("LEAK");
});

describe("--mcp-server", () => {
  const flag = { mcpServers: ["github=https://other.example/mcp?a=b"] };

  test("replaces the whole entry, reads only its own variable, and does not warn", async () => {
    using home = new Home(servers(server("github", "token_env: HUSHPORT_OLD")), tokens({ github: "file" }));
    const variables = { MCP_GITHUB_TOKEN: "flag", HUSHPORT_OLD: "old", HUSHPORT_MCP_TOKEN_GITHUB: "reference" };
    const { outcome, connectors, warnings } = await home.serve(variables, flag);
    expect(outcome).toEqual({ github: ["flag"] });
    expect(connectors).toMatchObject([{ source: "flag", url: "https://other.example/mcp?a=${A}" }]);
    expect(warnings).toEqual([]);
  });

  test.each([undefined, ""])("is anonymous when the variable is %j, and never falls back", async (value) => {
    using home = new Home(github, tokens({ github: "file" }));
    const { outcome } = await home.serve({ MCP_GITHUB_TOKEN: value, HUSHPORT_MCP_TOKEN_GITHUB: "reference" }, flag);
    expect(outcome).toEqual({ github: [] });
  });

  test("fails on a blank token, and does not inherit allow_http", async () => {
    using home = new Home(`${github}      allow_http: true\n`);
    expect((await home.serve({ MCP_GITHUB_TOKEN: " " }, flag)).outcome.github).toBe("secret-unavailable");
    const plain = { mcpServers: ["github=http://mcp.example"] };
    expect((await home.serve({ MCP_GITHUB_TOKEN: "t" }, plain)).outcome.github).toBe("insecure-url");
  });

  test("spells - as _ in the variable", async () => {
    using home = new Home();
    const { outcome } = await home.serve({ MCP_MY_DOCS_TOKEN: "t" }, { mcpServers: ["my-docs=https://mcp.example"] });
    expect(outcome).toEqual({ "my-docs": ["t"] });
  });

  test.each([
    [["LEAK"]],
    [["LEAK=https://mcp.example"]],
    [["https://mcp.example?key=LEAK"]],
    [["a=LEAK"]],
    [["a=https://u:LEAK@mcp.example"]],
    [["a=https://one.example", "a=https://two.example"]],
    [["a-b=https://one.example", "a_b=https://two.example"]],
  ])("refuses %j", async (mcpServers) => {
    using home = new Home();
    const error = await failureOf(home.serve({}, { mcpServers }));
    expect(error.code).toBe("usage");
    expect(error.message).not.toContain("LEAK");
  });
});

describe("agents", () => {
  const settings = "agents:\n  - name: one\n    token_ref: one\n    allow: []\n  - name: two\n    token_ref: two\n";
  const tokensOf = (agents) => agents.map(({ token }) => Redacted.value(token));

  test("get their tokens by reference", async () => {
    using home = new Home(settings, tokens({ one: "file-1", two: "file-2" }));
    const { agents } = await home.serve({ HUSHPORT_MCP_TOKEN_TWO: "variable" });
    expect(tokensOf(agents)).toEqual(["file-1", "variable"]);
    expect(agents.map(({ allow }) => allow)).toEqual([[], undefined]);
  });

  test.each([
    ["missing", ""],
    ["shared", tokens({ one: "same", two: "same" })],
  ])("keep their names and limits, but admit nobody, when the token is %s", async (_name, auth) => {
    using home = new Home(settings, auth);
    const [first, second] = [await home.serve(), await home.serve()];
    expect(first.agents).toMatchObject([{ name: "one", allow: [] }, { name: "two" }]);
    expect(new Set(tokensOf([...first.agents, ...second.agents])).size).toBe(4);
    expect(first.warnings).toEqual([expect.stringContaining("Agent one"), expect.stringContaining("Agent two")]);
  });
});
