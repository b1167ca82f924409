import { expect, test } from "bun:test";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { overHttp, overStdio, textOf } from "../support/clients.ts";
import { Hushport, node, realServer } from "../support/hushport.ts";
import { giveCursor, startEntry, toolNames } from "./support.ts";

const KEY = "sample6Mv2Ke8Yt4Qz0Lw";
const everything = { command: node, args: [realServer("everything")], env: { API_KEY: KEY } };
const memory = { command: node, args: [realServer("memory")] };
const posixTest = test.skipIf(process.platform === "win32");

posixTest("--move leaves the same tools and no key, and --undo the same bytes", async () => {
  await using hushport = new Hushport();
  const guard = createServer((_request, response) => response.writeHead(401, { "www-authenticate": "Bearer" }).end());
  await new Promise((done) => guard.listen(0, "127.0.0.1", done).unref());
  const guarded = { url: `http://127.0.0.1:${guard.address().port}/mcp` };
  const broken = { command: "no-such-command" };
  const cursor = giveCursor(hushport, { "All Things": everything, broken, guarded });
  await hushport.run(["add", "memory", "--", memory.command, ...memory.args]);

  const { code, stdout, stderr } = await hushport.run(["setup", "cursor", "--move"]);
  guard.close();
  expect(code).toBe(0);
  expect(stdout).toContain("Moved: All Things");
  expect(stdout).toMatch(/Stayed as it was: broken.*no-such-command/);
  expect(stdout).toContain("Need a sign-in: guarded");
  expect(stdout).toContain("gains memory");
  expect(stdout + stderr + cursor.text()).not.toContain(KEY);
  expect(cursor.entries()).toMatchObject({ broken, guarded });

  await hushport.run(["stop"]);
  await using direct = await overStdio(everything);
  await using moved = await startEntry(cursor.entries()["All Things"]);
  await using rest = await startEntry(cursor.entries().hushport);
  expect(await toolNames(moved)).toEqual(await toolNames(direct));
  expect(textOf(await moved.callTool({ name: "get-env", arguments: {} }))).toContain(
    "[hushport:hidden all-things.API_KEY]",
  );
  expect(new Set((await toolNames(rest)).map((name) => name.split("__")[0]))).toEqual(new Set(["memory"]));

  await hushport.run(["setup", "cursor", "--undo"]);
  expect(cursor.text()).toBe(cursor.original);
});

posixTest("--merge serves the servers through one entry, with none of the setup's variables", async () => {
  await using hushport = new Hushport();
  const data = join(hushport.userHome, "my data");
  const env = { HUSHPORT_HOME: undefined, XDG_DATA_HOME: data };
  const cursor = giveCursor(hushport, { memory });
  try {
    expect((await hushport.run(["setup", "cursor", "--move", "--merge"], { env })).stdout).toContain("names change");
    await hushport.run(["stop"], { env });
    expect(Object.keys(cursor.entries())).toEqual(["hushport"]);
    await using client = await startEntry(cursor.entries().hushport);
    expect(await toolNames(client)).toContain("memory__read_graph");
  } finally {
    await hushport.run(["stop"], { env });
  }
});

test("--http writes a URL and token that serve only what the agent lacks", async () => {
  await using hushport = new Hushport();
  const cursor = giveCursor(hushport, { everything });
  await hushport.run(["import"]);
  await hushport.run(["add", "memory", "--", memory.command, ...memory.args]);
  await hushport.run(["setup", "cursor", "--http"]);
  const { url, headers } = cursor.entries().hushport;
  await using client = await overHttp(url, headers.Authorization.replace("Bearer ", ""));
  expect(new Set((await toolNames(client)).map((name) => name.split("__")[0]))).toEqual(new Set(["memory"]));
});

test("import reads the caller's variables and folder, shows no key, and starts nothing", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  const marker = join(hushport.userHome, "started");
  const args = ["-e", `fs.writeFileSync(${JSON.stringify(marker)}, "")`, "${env:MY_KEY}"];
  writeFileSync(join(hushport.userHome, "servers.json"), JSON.stringify({ probe: { command: node, args } }));
  const env = { MY_KEY: KEY };
  const preview = await hushport.run(["import", "servers.json", "--dry-run"], { env });
  expect(preview.stdout).toContain("would add  probe");
  expect(await hushport.view("probe")).toBeUndefined();

  const { code, stdout, stderr } = await hushport.run(["import", "servers.json", "missing.json"], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining("missing.json")]);
  expect(preview.stdout + stdout).not.toContain(KEY);
  expect(readFileSync(join(hushport.home, "connectors.json"), "utf8")).toContain(KEY);
  expect(await hushport.view("probe")).toMatchObject({ enabled: true, status: { state: "idle" } });
  expect(await Bun.file(marker).exists()).toBe(false);
});

test.each([
  [["import", "--url", "http://127.0.0.1:1"]],
  [["setup", "cursor", "--url", "http://127.0.0.1:1"]],
  [["uninstall", "--url", "http://127.0.0.1:1"]],
  [["setup", "emacs"]],
  [["setup", "cursor", "--merge"]],
  [["setup", "claude-desktop", "--http"]],
])("wrong usage: %j", async (args) => {
  await using hushport = new Hushport({ HUSHPORT_ADMIN_TOKEN: "unused" });
  expect((await hushport.run(args)).code).toBe(2);
});

test("doctor notices an entry that no longer starts, and setup mends it", async () => {
  await using hushport = new Hushport();
  giveCursor(hushport, { memory });
  const doctor = async () => (await hushport.run(["doctor"])).stdout;
  const launcher = join(hushport.home, "bin", process.platform === "win32" ? "hushport.cmd" : "hushport");
  await hushport.run(["setup", "cursor", "--move"]);
  const faults = [
    () => rmSync(launcher),
    () => writeFileSync(launcher, "exit 1"),
    () => hushport.run(["remove", "memory"]),
  ];
  for (const cause of faults) {
    await cause();
    expect(await doctor()).toMatch(/memory no longer starts.*hushport setup cursor/);
    await hushport.run(["setup", "cursor"]);
    expect(await doctor()).toContain("goes through Hushport");
  }
});

test("uninstall undoes every agent, stops the runtime, and names what exists nowhere else", async () => {
  await using hushport = new Hushport();
  const cursor = giveCursor(hushport, { memory });
  await hushport.run(["setup", "cursor", "--move"]);
  await hushport.run(["setup", "codex"]);
  await hushport.save({ id: "only-here", transport: "stdio", command: "x" });
  const stored = () => readFileSync(join(hushport.home, "connectors.json"), "utf8");
  const before = stored();
  const { code, stdout } = await hushport.run(["uninstall"]);
  expect([code, stdout]).toEqual([0, expect.stringContaining("nowhere else: only-here\n")]);
  expect([cursor.text(), hushport.runtime, stored()]).toEqual([cursor.original, undefined, before]);
  expect(await Bun.file(join(hushport.userHome, ".codex/config.toml")).exists()).toBe(false);
});

test("uninstall restores the configs when the runtime cannot start", async () => {
  await using hushport = new Hushport();
  const cursor = giveCursor(hushport, {});
  await hushport.run(["setup", "cursor"]);
  await hushport.run(["stop"]);
  writeFileSync(join(hushport.home, "connectors.json"), "{");
  expect((await hushport.run(["uninstall"])).stdout).toContain("could not start");
  expect(cursor.text()).toBe(cursor.original);
});

posixTest("a server that needs an inherited variable moves, but is not merged", async () => {
  await using hushport = new Hushport({ AMBIENT: "1" });
  const script = `[ -n "$AMBIENT" ] && exec "${node}" "${realServer("memory")}"`;
  giveCursor(hushport, { picky: { command: "/bin/sh", args: ["-c", script] } });
  expect((await hushport.json(["setup", "cursor", "--move", "--merge"])).stayed).toMatchObject([{ name: "picky" }]);
  expect((await hushport.json(["setup", "cursor", "--move"])).moved).toEqual(["picky"]);
});
