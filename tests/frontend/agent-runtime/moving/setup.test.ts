import { describe, expect, test } from "bun:test";
import {
  appendFileSync,
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { mayReach } from "@hushport/agent-runtime/agents/access";
import { knownAgent, knownAgents } from "@hushport/agent-runtime/moving/agent-table";
import { parseConfig } from "@hushport/agent-runtime/moving/formats/parse-config";
import { removeSetupLeftovers } from "@hushport/agent-runtime/moving/setup/leftovers";
import { agentSample, openHome, sample, servers } from "./support.ts";

const configOf = (home, agent) => parseConfig(home.read(agent).replace(/^\uFEFF/, ""), knownAgent(agent).syntax, "");
const entriesOf = (home, agent) => configOf(home, agent)[knownAgent(agent).serversKey];
const launcherOf = (home) => join(home.env.HUSHPORT_HOME, "bin/hushport");
const db = { command: "db-mcp", env: { KEY: "sample4Db8Ke2Yx6" } };
const mine = { id: "mine", transport: "stdio", command: "mine" };

for (const { name: agent, syntax, http } of knownAgents) {
  describe(agent, () => {
    const modes = [{}, { move: true }, { move: true, merge: true }, ...(http ? [{ http: true }] : [])];
    for (const mode of modes) {
      test(`undo gives back the same bytes after ${JSON.stringify(mode)}`, async () => {
        await using home = await openHome();
        const original = `\uFEFF${agentSample(agent).replaceAll("\n", "\r\n")}`;
        home.give(agent, original);
        const preview = await home.setup(agent, { ...mode, dryRun: true });
        expect([home.read(agent), home.ids(), home.tested]).toEqual([original, [], []]);
        expect(existsSync(launcherOf(home))).toBe(false);

        const report = await home.setup(agent, mode);
        expect(report.diff).toBe(preview.diff);
        expect(JSON.stringify(report)).not.toMatch(/sample\d|pa\$sword/);
        expect(home.read(agent)).toStartWith("\uFEFF");
        expect(home.read(agent)).not.toMatch(/[^\r]\n/);
        expect(entriesOf(home, agent).hushport).toBeDefined();
        expect((await home.setup(agent, mode)).changed).toBe(false);

        await home.setup(agent, { undo: true });
        expect(home.read(agent)).toBe(original);
      });

      test(`undo keeps a later change after ${JSON.stringify(mode)}`, async () => {
        await using home = await openHome();
        const file = home.give(agent, agentSample(agent));
        const original = configOf(home, agent);
        await home.setup(agent, mode);
        const comment = syntax === "toml" ? "# later\n" : "// later\n";
        appendFileSync(file, comment);
        await home.setup(agent, { undo: true });
        expect(configOf(home, agent)).toEqual(original);
        expect(home.read(agent)).toContain(comment);
      });
    }

    test("a missing file is made, and undo removes it", async () => {
      await using home = await openHome();
      await home.setup(agent);
      const { command, args = [], env, environment } = entriesOf(home, agent).hushport;
      expect([command, args].flat()).toEqual([launcherOf(home), "stdio", "--agent", agent]);
      expect(env ?? environment).toEqual({ HUSHPORT_HOME: home.env.HUSHPORT_HOME });
      expect((await home.apps()).find((app) => app.agent === agent)).toMatchObject({ connected: true, ownServers: 0 });
      await home.setup(agent, { undo: true });
      expect(existsSync(home.fileOf(agent))).toBe(false);
    });
  });
}

test("the agent gains the connectors that it does not have already, now or after a later import", async () => {
  await using home = await openHome();
  await home.runtime.connectors.save(mine, { id: "data", transport: "stdio", ...db });
  await home.runtime.connectors.save({ ...mine, id: "off", enabled: false }, { ...mine, id: "shop", project: "/shop" });
  home.give("cursor", servers({ db, later: { command: "later" } }));
  expect((await home.setup("cursor")).gains).toEqual(["mine"]);
  expect(entriesOf(home, "cursor").hushport.args.slice(3)).toEqual(["--except", "data", "--except", "later"]);
  expect(home.ids()).not.toContain("later");
});

test("a move keeps names, settings and comments, and says what stayed", async () => {
  await using home = await openHome({ HUSHPORT_HOME: undefined });
  const launcher = JSON.stringify(join(home.runtime.paths.data, "bin/hushport"));
  const rest = `
    "broken": { "command": "broken" },
    "guarded": { "url": "https://guarded.example/mcp" },
    "off": { "command": "off", "disabled": true }`;
  home.give(
    "cline",
    `{
  "mcpServers": {
    "My DB": { // production
      "command": "db-mcp",
      "autoApprove": [ "query" ], /* reads only */
      "env": { "KEY": "sample4Db8Ke2Yx6" }
    },${rest} // for now
  }
}`,
  );
  home.failures
    .set("broken", { code: "exited", message: "It exited." })
    .set("guarded", { code: "auth-required", message: "" });
  const report = await home.setup("cline", { move: true });
  expect(report).toMatchObject({ moved: ["My DB"], needSignIn: ["guarded"], gains: [] });
  expect(report.stayed).toEqual([
    { name: "broken", reason: "It exited." },
    { name: "guarded", reason: expect.stringContaining("hushport login guarded") },
    { name: "off", reason: expect.stringContaining("turned off") },
  ]);
  if (process.platform !== "linux") return;
  expect(home.read("cline")).toBe(`{
  "mcpServers": {
    "My DB": { // production
      "command": ${launcher},
      "autoApprove": [ "query" ], /* reads only */
      "args": ["stdio", "--agent", "cline", "--connector", "my-db"]
    },${rest}, // for now
    "hushport": {
      "command": ${launcher},
      "args": ["stdio", "--agent", "cline", "--except", "broken", "--except", "guarded", "--except", "my-db", "--except", "off"]
    }
  }
}`);
});

test("a TOML move keeps the entry's other lines and tables", async () => {
  await using home = await openHome();
  home.give("codex", agentSample("codex"));
  await home.setup("codex", { move: true });
  const text = home.read("codex");
  expect(text).toStartWith(agentSample("codex").split('command = "cloud-mcp"')[0]);
  expect(text).toContain('disabled_tools = ["delete"]\nstartup_timeout_sec = 20.0\n');
  expect(text).toContain('[mcp_servers."cloud ops".tools.list]\napproval_mode = "approve"\n');
  expect(Object.keys(entriesOf(home, "codex").design)).toEqual(["command", "args", "env"]);
});

test("Zed's older nested command is moved, and an extension's entry stays", async () => {
  await using home = await openHome();
  home.give("zed", sample("zed.json"));
  const { moved, stayed } = await home.setup("zed", { move: true });
  expect([moved, stayed.map(({ name }) => name)]).toEqual([["notes", "calendar"], ["from-an-extension"]]);
  expect(entriesOf(home, "zed").calendar.command).toBe(launcherOf(home));
});

describe("--merge", () => {
  test("removes the entries, passes their variables on, and says that names change", async () => {
    await using home = await openHome();
    home.give("codex", agentSample("codex"));
    await home.setup("codex", { move: true });
    const { notes } = await home.setup("codex", { move: true, merge: true });
    expect(notes.join()).toContain("names change");
    expect(Object.keys(entriesOf(home, "codex"))).toEqual(["hushport"]);
    expect(entriesOf(home, "codex").hushport).toMatchObject({
      args: ["stdio", "--agent", "codex"],
      env_vars: ["CLOUD_PROFILE", "CLOUD_REGION"],
    });
    await home.setup("codex", { undo: true });
    expect(home.read("codex")).toBe(agentSample("codex"));
  });

  test("keeps a project's entry, and one whose filter the connector lacks", async () => {
    await using home = await openHome();
    home.give("claude-code", agentSample("claude-code"));
    await home.setup("claude-code", { move: true, merge: true });
    expect(configOf(home, "claude-code").projects["/srv/shop"].mcpServers["shop-db"].args).toContain("--connector");

    home.give("gemini", servers({ db }));
    await home.setup("gemini", { move: true });
    const entries = entriesOf(home, "gemini");
    home.give("gemini", servers({ ...entries, db: { ...entries.db, excludeTools: ["drop"] } }));
    await home.setup("gemini", { move: true, merge: true });
    expect(entriesOf(home, "gemini").db.excludeTools).toEqual(["drop"]);
  });
});

test("an entry stays when the agent may not use its connector", async () => {
  await using home = await openHome();
  await home.runtime.agents.add({ name: "cursor", allow: ["db.query"] });
  home.give("cursor", servers({ db }));
  expect((await home.setup("cursor", { move: true })).stayed[0].reason).toContain("may not use");
});

test("--http writes a token that works, and never a URL for Claude Desktop", async () => {
  await using home = await openHome();
  const report = await home.setup("cline", { http: true });
  const { headers, ...entry } = entriesOf(home, "cline").hushport;
  const token = headers.Authorization.replace("Bearer ", "");
  expect(entry).toEqual({ type: "streamableHttp", url: "http://127.0.0.1:4874/mcp" });
  expect(home.runtime.agents.authenticate(token)?.name).toBe("cline");
  expect(JSON.stringify(report)).not.toContain(token);
  await expect(home.setup("claude-desktop", { http: true })).rejects.toMatchObject({ code: "usage" });
  expect(existsSync(home.fileOf("claude-desktop"))).toBe(false);
});

test("a symlink and a mode stay, and the backup is private and elsewhere", async () => {
  await using home = await openHome();
  const [link, target] = [home.fileOf("cursor"), home.write("dotfiles/mcp.json", servers({ db }))];
  chmodSync(target, 0o664);
  mkdirSync(dirname(link));
  symlinkSync(target, link);
  for (const request of [{ move: true }, { undo: true }]) {
    expect((await home.setup("cursor", request)).changed).toBe(true);
    expect([lstatSync(link).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o664]);
    expect([readdirSync(dirname(link)), readdirSync(dirname(target))]).toEqual([["mcp.json"], ["mcp.json"]]);
  }
  const backups = join(home.env.HUSHPORT_HOME, "backups/cursor");
  const backup = join(backups, readdirSync(backups)[0]);
  expect([statSync(backups).mode & 0o777, statSync(backup).mode & 0o777]).toEqual([0o700, 0o600]);
  expect(readFileSync(backup, "utf8")).toBe(servers({ db }));
});

describe("a file is not written", () => {
  test.each([
    ['{ "mcpServers": { "db": }', "line 1"],
    ['{ "mcpServers": [] }', "mcpServers"],
    [servers({ hushport: db }), "another server"],
  ])("when it holds %s", async (content, cause) => {
    await using home = await openHome();
    home.give("cursor", content);
    await expect(home.setup("cursor", { move: true })).rejects.toThrow(cause);
    expect(home.read("cursor")).toBe(content);
  });

  test("when it changed since it was read", async () => {
    await using home = await openHome();
    const file = home.give("cursor", servers({ db }));
    home.runtime.operator.test = async () => {
      appendFileSync(file, "\n");
      return { ok: true };
    };
    await expect(home.setup("cursor", { move: true })).rejects.toMatchObject({ code: "conflict" });
    expect(home.read("cursor")).toBe(`${servers({ db })}\n`);
  });

  test("when the backup is gone", async () => {
    await using home = await openHome();
    home.give("cursor", servers({ db }));
    await home.setup("cursor", { move: true });
    const written = home.read("cursor");
    rmSync(join(home.env.HUSHPORT_HOME, "backups"), { recursive: true });
    await expect(home.setup("cursor", { undo: true })).rejects.toThrow("backup");
    expect(home.read("cursor")).toBe(written);
  });
});

test("a second setup loses no original, and undo keeps the person's own edits", async () => {
  await using home = await openHome();
  const [added, replaced] = [{ command: "added", env: { KEY: "1" } }, { command: "replaced" }];
  home.give("cursor", servers({ db, gone: { command: "gone" }, swapped: { command: "swapped" } }));
  await home.setup("cursor", { move: true });
  const { gone: _removed, ...first } = entriesOf(home, "cursor");
  home.give("cursor", servers({ ...first, db: { ...first.db, timeout: 5 }, added }));
  await home.setup("cursor", { move: true });
  home.give("cursor", servers({ ...entriesOf(home, "cursor"), swapped: replaced }));
  await home.setup("cursor", { undo: true });
  expect(entriesOf(home, "cursor")).toEqual({ db: { ...db, timeout: 5 }, swapped: replaced, added });
  expect((await home.setup("cursor", { undo: true })).changed).toBe(false);
});

test("setup mends its entries, and keeps what was added to them by hand", async () => {
  await using home = await openHome();
  home.give("cursor", servers({ db, dropped: { command: "dropped" } }));
  await home.setup("cursor", { move: true });
  await home.runtime.connectors.remove("dropped");
  const entries = entriesOf(home, "cursor");
  entries.hushport.args.push("--except", "private");
  entries.hushport.env.HTTPS_PROXY = "http://proxy.example";
  home.give("cursor", servers(entries).replaceAll(launcherOf(home), "/old/bin/hushport"));
  await home.setup("cursor");
  const args = ["stdio", "--agent", "cursor", "--except", "db", "--except", "private"];
  expect(entriesOf(home, "cursor")).toEqual({ db: entries.db, hushport: { ...entries.hushport, args } });
});

test("a block that a later one of the same name hides is left as it is", async () => {
  await using home = await openHome();
  const hidden = '{ "mcpServers": { "a": { "command": "a" } },';
  home.give("cursor", `${hidden} "mcpServers": {} }`);
  await home.setup("cursor");
  expect(home.read("cursor")).toStartWith(hidden);
});

test("a diff shows no value of env, however plain, and no comment", async () => {
  await using home = await openHome();
  home.give("cursor", `// sample1\n${servers({ db: { command: "x", env: { MODE: "remote", PIN: 4711 } } })}`);
  const { diff } = await home.setup("cursor", { move: true, dryRun: true });
  expect(diff).toContain('"PIN": "••••••••"');
  expect(diff).not.toMatch(/sample1|remote|4711/);
});

test("what a killed setup left is deleted", async () => {
  await using home = await openHome();
  await home.setup("cursor");
  const name = `.mcp.json.hushport-${process.pid}-0.tmp`;
  const leftovers = [home.write(`.cursor/${name}`, ""), home.write(`hushport/backups/zed/${name}`, "")];
  await removeSetupLeftovers(home.runtime.paths);
  expect(leftovers.filter(existsSync)).toEqual([]);
});

const reachedBy = ({ runtime }, name: string) =>
  runtime.connectors
    .list()
    .flatMap((connector) => (mayReach(runtime.agents.find(name), connector) ? connector.id : []));

test.each([{}, { move: true }, { move: true, merge: true }])(
  "an agent does not gain its own server without its filter (%j)",
  async (options) => {
    await using home = await openHome();
    home.give("gemini", servers({ db: { ...db, excludeTools: ["drop"] } }));
    home.give("cursor", servers({ all: db }));
    await home.setup("gemini", options);
    await home.setup("cursor", { move: true });
    expect(reachedBy(home, "gemini")).not.toContain("all");
    expect(reachedBy(home, "cursor")).toContain("all");
    await home.setup("gemini");
    expect(entriesOf(home, "gemini").hushport.args.join(" ")).toContain("--except all");
    await home.setup("gemini", { undo: true });
    expect(reachedBy(home, "gemini")).toContain("all");
  },
);

test("nor after the server's key has changed", async () => {
  await using home = await openHome();
  const withKey = (KEY: string) => ({ command: "db", env: { KEY } });
  home.give("gemini", servers({ db: { ...withKey("old"), excludeTools: ["drop"] } }));
  await home.setup("gemini", { move: true });
  await home.runtime.connectors.save({ id: "db", transport: "stdio", ...withKey("new"), denyTools: ["drop"] });
  await home.import({ text: servers({ all: withKey("new"), other: withKey("another") }) });
  expect(reachedBy(home, "gemini")).toEqual(["db", "other"]);
});

test("an entry still moves after another agent's import has named its server", async () => {
  await using home = await openHome();
  home.give("cursor", servers({ database: db }));
  await home.setup("cursor");
  await home.import({ text: servers({ db }) });
  expect(reachedBy(home, "cursor")).toEqual([]);
  expect((await home.setup("cursor", { move: true })).moved).toEqual(["database"]);
  expect(reachedBy(home, "cursor")).toEqual(["db"]);
});
