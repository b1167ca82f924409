import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { knownAgent, knownAgents } from "@hushport/agent-runtime/moving/agent-table";
import { agentFiles, callerOf } from "@hushport/agent-runtime/moving/caller";
import { agentSample, openHome, SAMPLE_TOKEN, sample, servers } from "./support.ts";

function expectConnectors(home, report, expected) {
  expect(report.problems).toEqual([]);
  expect(home.ids()).toEqual(Object.keys(expected));
  for (const [id, fields] of Object.entries(expected)) {
    const command = fields.command && { command: fields.command.replace("~", home.home) };
    expect(home.real(id)).toMatchObject({ enabled: true, ...fields, ...command });
  }
  expect(JSON.stringify([report, home.runtime.connectors.list()])).not.toMatch(/sample\d/);
}

const asSaved = {
  clean: (text) => text,
  "with a byte order mark and CRLF": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  "in a Markdown block": (text) => `\n\`\`\`json\n${text}\n\`\`\`\n`,
};

describe("samples", () => {
  for (const [name, expected] of Object.entries(JSON.parse(sample("expected.json")).files)) {
    for (const [how, save] of Object.entries(asSaved)) {
      test(`${name}, ${how}, under another name`, async () => {
        await using home = await openHome();
        const report = await home.import({ files: [home.write("download.txt", save(sample(name)))] });
        expectConnectors(home, report, expected);
        const again = await home.import({ text: save(sample(name)) });
        expect(again.entries.filter(({ outcome }) => outcome === "exists")).toHaveLength(home.ids().length);
      });
    }
  }

  for (const [agent, expected] of Object.entries(JSON.parse(sample("agents/expected.json")))) {
    test(`${agent}'s own file is found`, async () => {
      await using home = await openHome();
      home.give(agent, agentSample(agent));
      expectConnectors(home, await home.import(), expected);
      expect(home.tested).toEqual([]);
    });
  }
});

describe("snippets", () => {
  const entry = '{ "command": "npx", "args": ["-y", "@acme/mcp-server-time@2"] }';
  test.each([
    ["a single entry", entry],
    ["a bare map", `{ "time": ${entry} }`],
    ["a fragment", `"time": ${entry},`],
    ["a fragment with its key", `// from the README\n"mcpServers": { "time": ${entry} }`],
    ["VS Code's settings", `{ "editor.tabSize": 2, "mcp": { "inputs": [], "servers": { "time": ${entry} } } }`],
    ["a TOML entry", 'command = "npx"\nargs = ["-y", "@acme/mcp-server-time@2"]'],
  ])("%s", async (_what, text) => {
    await using home = await openHome();
    const expected = { time: { command: "npx", args: ["-y", "@acme/mcp-server-time@2"] } };
    expectConnectors(home, await home.import({ text }), expected);
  });
});

describe("bad input", () => {
  test("a bad entry is reported, and the rest come in", async () => {
    await using home = await openHome();
    const { entries } = await home.import({
      text: servers({
        text: "sample1",
        empty: {},
        args: { command: "x", args: "sample2" },
        login: { url: "https://me:sample3@host.example/mcp" },
        host: { url: "${NOWHERE}/mcp" },
        good: { command: "x" },
      }),
    });
    expect(home.ids()).toEqual(["good"]);
    expect(entries.filter(({ outcome }) => outcome === "failed").map(({ reason }) => reason)).toEqual([
      expect.stringContaining("object"),
      expect.stringContaining("neither a command nor a url"),
      expect.stringContaining("args"),
      expect.stringContaining("password"),
      expect.stringContaining("${NOWHERE}"),
    ]);
    expect(JSON.stringify(entries)).not.toContain("sample");
  });

  test.each([
    ['{\n  "mcpServers": {\n    "a": sample1\n  }\n}', "line 3, column 10"],
    ['{ "a": “sample1” }', "straight double quotes"],
    ['[mcp_servers.a]\ncommand = "sample1\n', "line 2"],
    [Buffer.from('\uFEFF{"a": "sample1"}', "utf16le"), "UTF-8"],
    ['{ "theme": "sample1" }', "no server"],
    [`${'{"a":'.repeat(200_000)}sample1`, "nested too deeply"],
  ])("a file that cannot be read is named without its text: %#", async (content, cause) => {
    await using home = await openHome();
    const files = [home.write("bad", content), home.write("good", servers({ good: { command: "x" } }))];
    const { problems } = await home.import({ files });
    expect(problems).toHaveLength(1);
    expect(problems[0].message).toContain(files[0]);
    expect(problems[0].message).toContain(cause);
    expect(problems[0].message).not.toContain("sample1");
    expect(home.ids()).toEqual(["good"]);
  });

  test("limits", async () => {
    await using home = await openHome();
    const large = home.write("large", "");
    truncateSync(large, 64 * 2 ** 20 + 1);
    expect((await home.import({ files: [large] })).problems[0].message).toContain("64 MiB");
    const flood = servers(Object.fromEntries(Array.from({ length: 5001 }, (_, n) => [n, { command: "x" }])));
    expect((await home.import({ text: flood })).problems[0].code).toBe("too-large");
    const many = Array.from({ length: 1001 }, (_, n) => [`s${n}`, { command: `c${n}` }]);
    const { entries } = await home.import({ text: servers(Object.fromEntries(many)) });
    expect(home.ids()).toHaveLength(1000);
    expect(entries.at(-1)).toMatchObject({ outcome: "failed", reason: expect.stringContaining("1,000") });
  });
});

describe("identity", () => {
  const db = (KEY) => ({ command: "db-mcp", env: { KEY } });

  test("names without a usable id still get one", async () => {
    await using home = await openHome();
    const long = "x".repeat(70);
    const names = ["  A..b ", "_private", "团队", "__proto__", long, `${long}y`];
    await home.import({ text: servers(Object.fromEntries(names.map((name, n) => [name, db(n)]))) });
    expect(home.ids()).toEqual(["a-b", "private", "db", "proto__", "x".repeat(64), `${"x".repeat(62)}-2`]);
    expect(home.real("db").name).toBe("团队");
  });

  test("the same server is one connector; other keys, servers or filters stay apart", async () => {
    await using home = await openHome();
    home.give("claude-desktop", servers({ db: db(SAMPLE_TOKEN), "db-2": { command: "other" } }));
    home.give("cursor", servers({ database: db("${env:SAMPLE_TOKEN}"), db: db("another") }));
    home.give("gemini", servers({ db: { ...db(SAMPLE_TOKEN), includeTools: [] } }));
    const { entries } = await home.import();
    expect(entries.map(({ id, from }) => [id, from])).toEqual([
      ["db", ["claude-desktop", "cursor"]],
      ["db-2", ["claude-desktop"]],
      ["db-3", ["cursor"]],
      ["db-4", ["gemini"]],
    ]);
    expect(home.real("db-4").allowTools).toEqual([]);
  });

  test("a server that is off in one agent comes in disabled", async () => {
    await using home = await openHome();
    home.give("cursor", servers({ DB: db("1") }));
    home.give("gemini", servers({ DB: db("1") }));
    home.write(".gemini/mcp-server-enablement.json", '{ "db": { "enabled": false } }');
    await home.import();
    expect(home.runtime.connectors.list()).toMatchObject([{ id: "db", enabled: false }]);
  });

  test("importing again changes nothing, after edits and without the variables too", async () => {
    await using home = await openHome();
    const text = sample("vscode.json");
    await home.import({ text });
    const wiki = { id: "wiki", transport: "http", url: "https://wiki.example/mcp" };
    await home.runtime.connectors.save({ ...wiki, headers: { "X-Api-Key": "entered" }, denyTools: ["edit"] });
    const stored = () => readFileSync(join(home.env.HUSHPORT_HOME, "connectors.json"), "utf8");
    const before = stored();
    await home.import({ text });
    await home.import({ text, env: { HOME: home.home } });
    expect(stored()).toBe(before);
  });

  test("an existing connector is never overwritten, and a removed one comes in again", async () => {
    await using home = await openHome();
    const text = servers({ db: db("1") });
    await home.import({ text });
    await home.runtime.connectors.remove("db");
    await home.runtime.connectors.save({ id: "db", transport: "stdio", command: "mine" });
    await Promise.all([home.import({ text }), home.import({ text })]);
    expect(home.ids().map((id) => [id, home.real(id).command])).toEqual([
      ["db", "mine"],
      ["db-2", "db-mcp"],
    ]);
  });
});

describe("values", () => {
  test("envFile and file variables are read, and a missing one is named", async () => {
    await using home = await openHome();
    home.write("shop/.env", '\uFEFF# keys\r\nexport A="one two"\r\nB=file\r\n');
    home.write("key.txt", "sample5key\n");
    const entries = {
      full: { command: "x", envFile: "${workspaceFolder}/.env", env: { B: "own", C: "${file:~/key.txt}" } },
      lacking: { command: "y", envFile: "none.env" },
    };
    const report = await home.import({ files: [home.write("shop/.cursor/mcp.json", servers(entries))] });
    expect(home.real("full").env).toEqual({ A: "one two", B: "own", C: "sample5key" });
    expect(report.entries[1]).toMatchObject({ enabled: false, reason: expect.stringContaining("none.env") });
  });

  test("a variable's value is hidden wherever it lands, and reaches the server unchanged", async () => {
    await using home = await openHome({ WORD: "plain", ROUTE: "team/blue" });
    const text = servers({ a: { command: "x", args: ["${WORD}"] }, b: { url: "https://b.example/${ROUTE}/mcp" } });
    expect(JSON.stringify(await home.import({ text }))).not.toMatch(/plain|blue/);
    expect([home.real("a").args, home.real("b").url]).toEqual([["plain"], "https://b.example/team/blue/mcp"]);
  });

  test("the report says what a connector needs", async () => {
    await using home = await openHome({ SAMPLE_TOKEN: undefined });
    const [docs] = (await home.import({ text: sample("codex.toml") })).entries;
    expect(docs).toMatchObject({ enabled: false, needs: ["Authorization"] });
    expect(docs.reason).toContain("SAMPLE_TOKEN");
  });

  test("an mcp-remote option that would be lost keeps the command", async () => {
    await using home = await openHome();
    await home.import({
      text: servers({ a: { command: "npx", args: ["mcp-remote", "https://a.example", "--resource", "r"] } }),
    });
    expect(home.real("a").transport).toBe("stdio");
  });
});

test("a project's file is read only when named, and is kept to that project", async () => {
  await using home = await openHome();
  home.write("shop/.mcp.json", servers({ shop: { command: "x" } }));
  const cwd = join(home.home, "shop");
  expect((await home.import({ cwd })).entries).toEqual([]);
  await home.import({ cwd, files: [".mcp.json"] });
  await home.import({ files: [home.give("cursor", servers({ mine: { command: "y" } }))] });
  expect([home.real("shop").project, home.real("mine").project]).toEqual([cwd, undefined]);
});

test("a dry run saves nothing, and `only` picks from it", async () => {
  await using home = await openHome();
  const text = sample("claude-desktop.json");
  expect((await home.import({ text, dryRun: true })).entries).toHaveLength(4);
  expect(existsSync(join(home.env.HUSHPORT_HOME, "imports.json"))).toBe(false);
  expect(home.ids()).toEqual([]);
  await home.import({ text, only: ["tables"] });
  expect(home.ids()).toEqual(["tables"]);
});

test("Hushport's own entries are skipped", async () => {
  await using home = await openHome();
  for (const { name } of knownAgents) await home.setup(name, { http: name === "cursor" });
  const { entries } = await home.import();
  expect(entries.map(({ outcome }) => outcome)).toEqual(Array(10).fill("skipped"));
});

test("each system's own places", () => {
  const main = (agent, env, platform, existing = "") =>
    agentFiles(knownAgent(agent), callerOf(env, undefined, platform), (path) => path === existing).main;
  const windows = { USERPROFILE: "C:\\Users\\me" };
  const store = "C:\\Users\\me\\AppData\\Local\\Packages\\Claude_pzs8sxrjxfjjc\\LocalCache\\Roaming\\Claude";
  expect(main("claude-desktop", windows, "win32")).toBe(
    "C:\\Users\\me\\AppData\\Roaming\\Claude\\claude_desktop_config.json",
  );
  expect(main("claude-desktop", windows, "win32", store)).toBe(`${store}\\claude_desktop_config.json`);
  expect(main("vscode", { HOME: "/u" }, "darwin")).toBe("/u/Library/Application Support/Code/User/mcp.json");
  expect(main("zed", { HOME: "/u" }, "darwin")).toBe("/u/.config/zed/settings.json");
  expect(main("codex", { HOME: "/u", CODEX_HOME: "/c" }, "linux")).toBe("/c/config.toml");
  const jsonc = "/u/.config/opencode/opencode.jsonc";
  expect(main("opencode", { HOME: "/u" }, "linux", jsonc)).toBe(jsonc);
});

test("a whole command line given as the command is cut into words, and its key is hidden", async () => {
  await using home = await openHome();
  const report = await home.import({
    text: servers({ a: { command: "A=1 npx -y a-mcp --token sample1x", args: ["b"] } }),
  });
  const args = ["-y", "a-mcp", "--token", "sample1x", "b"];
  expectConnectors(home, report, { a: { command: "npx", args, env: { A: "1" } } });
});

test("a name that is given twice is reported", async () => {
  await using home = await openHome();
  const text = '{\n"mcpServers": { "a": { "command": "a" } },\n"mcpServers": { "b": { "command": "b" } }\n}';
  const { entries } = await home.import({ text });
  expect(entries).toMatchObject([{ id: "b" }, { name: "mcpServers", reason: expect.stringContaining("line 2") }]);
});

test("the report says when an agent that is set up would see a new connector twice", async () => {
  await using home = await openHome();
  await home.setup("cursor");
  home.give("cursor", servers({ db: { command: "db" }, ...JSON.parse(home.read("cursor")).mcpServers }));
  expect((await home.import()).entries[0].reason).toContain("again for cursor");
  await home.setup("cursor");
  expect((await home.import()).entries[0].reason).toBeUndefined();
});

test.each([
  ['"env": {"GUILD": 1234567890123456789}', "too long to be read exactly"],
  ['"args": [1234567890123456789]', "too long to be read exactly"],
  ['"args": "-y server"', "Its args should be a list"],
  ['"disabled": "true"', "Its disabled should be true or false"],
  ['"env": {"CONFIG": {"a": 1}}', "Its env should be an object whose values are text"],
])("an entry with %s fails with the fix", async (member, reason) => {
  await using home = await openHome();
  const { entries } = await home.import({ text: `{"db": {"command": "db", ${member}}}` });
  expect(entries).toMatchObject([{ outcome: "failed", reason: expect.stringContaining(reason) }]);
});
