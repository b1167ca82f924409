import { expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Hushport, node, realServer, until } from "../support/hushport.ts";
import { recordingServer } from "../support/raw-http.ts";

const posix = test.skipIf(process.platform === "win32");

function plant(hushport: Hushport, name: string, text: string) {
  mkdirSync(hushport.home, { recursive: true, mode: 0o700 });
  writeFileSync(join(hushport.home, name), text, { mode: 0o600 });
}

const settingsWith = (name: string) =>
  `mcp:\n  servers:\n    - name: ${name}\n      url: https://${name}.example/mcp\n`;
const ids = async (hushport: Hushport) => (await hushport.json(["list"])).connectors.map(({ id }) => id).sort();

posix.each(["SIGTERM", "SIGINT", "SIGHUP"])("%s ends serve cleanly, and its files were private", async (signal) => {
  await using hushport = new Hushport();
  const { child, exited } = await hushport.serve();
  expect(Object.keys(hushport.runtime).sort()).toEqual(["adminToken", "pid", "url"]);
  for (const name of [".", ...readdirSync(hushport.home)])
    expect(statSync(join(hushport.home, name)).mode & 0o077).toBe(0);
  child.kill(signal);
  expect(await exited).toBe(0);
  expect(hushport.runtime).toBeUndefined();
});

test("status and stop never start a runtime", async () => {
  await using hushport = new Hushport();
  expect(await hushport.run(["status", "--json"])).toMatchObject({ code: 1, stdout: '{"running":false}\n' });
  expect(await hushport.run(["stop", "--json"])).toMatchObject({ code: 0, stdout: '{"stopped":false}\n' });
  expect(existsSync(hushport.home)).toBe(false);
});

test("five commands at once end with one runtime", async () => {
  await using hushport = new Hushport();
  const links = await Promise.all(Array.from({ length: 5 }, () => hushport.json(["open", "--no-browser"])));
  expect(new Set(links.map(({ url }) => new URL(url).origin))).toEqual(new Set([hushport.url]));
  expect((await hushport.run(["stop"])).code).toBe(0);
  expect((await hushport.run(["status"])).code).toBe(1);
});

test("of two serves started together, one ends and names the other", async () => {
  await using hushport = new Hushport();
  const both = [hushport.start(["serve"]), hushport.start(["serve"])];
  const loser = await Promise.race(both.map((one) => one.exited.then(() => one)));
  expect(await loser.exited).toBe(1);
  expect(loser.output.stderr).toContain(`already running at ${hushport.url}`);
});

test("a killed runtime's lock is taken over, and whatever took its port gets no token", async () => {
  await using hushport = new Hushport();
  const { child, exited } = await hushport.serve();
  const { url, adminToken } = hushport.runtime;
  child.kill("SIGKILL");
  await exited;
  await using other = recordingServer(undefined, Number(new URL(url).port));

  const samePort = await hushport.run(["list"], { env: { HUSHPORT_PORT: String(other.port) } });
  expect(samePort.code).toBe(1);
  expect(samePort.stderr).toContain(`Port ${other.port} is in use by another program`);
  expect((await hushport.run(["list"])).code).toBe(0);
  expect(other.requests.length).toBeGreaterThan(0);
  expect(other.requests.join()).not.toMatch(new RegExp(`${adminToken}|authorization`));
});

test("a lock whose pid now belongs to another process is taken over, and stop leaves that process alone", async () => {
  await using hushport = new Hushport();
  plant(hushport, "runtime.lock.7", `${process.pid} an-earlier-start`);
  plant(hushport, "runtime.json", "{ not json");
  expect(await hushport.json(["stop"])).toEqual({ stopped: false });
  expect((await hushport.run(["list"])).code).toBe(0);
});

posix("stop ends a runtime that no longer answers", async () => {
  await using hushport = new Hushport();
  const { child, exited } = await hushport.serve();
  child.kill("SIGSTOP");
  expect(await hushport.json(["stop"])).toEqual({ stopped: true });
  await exited;
  expect(child.signalCode).toBe("SIGKILL");
});

test("a damaged store stops either kind of start, is named without a value and is left as it is", async () => {
  await using hushport = new Hushport();
  const text = '{"connectors": [{"env": {"KEY": made-up-secret}}]}';
  plant(hushport, "connectors.json", text);
  for (const command of ["serve", "list", "doctor"]) {
    const { code, stdout, stderr } = await hushport.run([command]);
    expect(code).toBe(1);
    expect(stdout + stderr).toContain("connectors.json at line 1");
    expect(stdout + stderr).not.toContain("made-up");
  }
  expect(readFileSync(join(hushport.home, "connectors.json"), "utf8")).toBe(text);
  expect(hushport.runtime).toBeUndefined();
});

test("restart keeps serve's process and flags, reads the files again, and survives a bad one", async () => {
  await using hushport = new Hushport();
  const { child } = await hushport.serve(["--mcp-server", "flag=https://flag.example/mcp"]);
  const { url } = hushport;
  expect(await ids(hushport)).toEqual(["flag"]);
  plant(hushport, "settings.yaml", settingsWith("added"));
  expect(await hushport.json(["restart"])).toMatchObject({ pid: child.pid, url });
  expect(await ids(hushport)).toEqual(["added", "flag"]);

  plant(hushport, "settings.yaml", "mcp: [");
  expect(await hushport.run(["restart"])).toMatchObject({ code: 1, stderr: expect.stringContaining("settings.yaml") });
  expect(await ids(hushport)).toEqual(["added", "flag"]);
  expect(child.exitCode).toBeNull();
});

test("restart of a background runtime is a new process on the same port, with the caller's environment", async () => {
  await using hushport = new Hushport();
  const auth = "      auth: { mode: static_bearer, static_bearer: { token_ref: docs } }\n";
  plant(hushport, "settings.yaml", settingsWith("docs") + auth);
  expect((await hushport.json(["list"])).connectors[0].status.code).toBe("secret-unavailable");
  const { pid, url } = hushport.runtime;
  const restarted = await hushport.json(["restart"], { env: { HUSHPORT_MCP_TOKEN_DOCS: "made-up-token" } });
  expect(restarted.url).toBe(url);
  expect(restarted.pid).not.toBe(pid);
  expect((await hushport.view("docs")).status.state).toBe("idle");
});

test.each([
  ["background", "settings.yaml"],
  ["background", "connectors.json"],
  ["background", "credentials.json"],
  ["foreground", "agents.json"],
  ["background", "sessions.json"],
])("restart leaves a %s runtime running when %s is bad", async (kind, file) => {
  await using hushport = new Hushport();
  await (kind === "foreground" ? hushport.serve() : hushport.run(["list"]));
  const { pid } = hushport.runtime;
  plant(hushport, file, "mcp: [");
  expect(await hushport.run(["restart"])).toMatchObject({ code: 1, stderr: expect.stringContaining(file) });
  expect(await hushport.json(["status"])).toMatchObject({ running: true, pid });
});

test("a relative HUSHPORT_HOME means the caller's folder", async () => {
  await using hushport = new Hushport({ HUSHPORT_HOME: "hushport" });
  expect((await hushport.run(["list"])).code).toBe(0);
  expect((await hushport.json(["status"])).home).toBe(hushport.home);
});

posix("a stray error neither ends the runtime nor prints its text, with Next.js loaded or not", async () => {
  await using hushport = new Hushport();
  const preload = join(hushport.userHome, "stray.cjs");
  const stray = 'Promise.reject(new Error("made-up-secret")); throw new TypeError("made-up-secret");';
  writeFileSync(preload, `process.on("SIGUSR2", () => { ${stray} });`);
  const { child, output } = await hushport.serve([], { env: { NODE_OPTIONS: `--require ${preload}` } });
  for (const reports of [2, 4]) {
    child.kill("SIGUSR2");
    await until(() => output.stderr.match(/Unexpected/g)?.length === reports, "the reports");
    expect((await hushport.run(["list"])).code).toBe(0);
  }
  expect(output.stdout + output.stderr + (await hushport.run(["logs"])).stdout).not.toContain("made-up-secret");
});

posix("only a page or an admitted API request loads Next.js", async () => {
  await using hushport = new Hushport();
  const preload = join(hushport.userHome, "loaded.cjs");
  const isLoaded = 'Object.keys(require.cache).some((path) => path.includes("/next/dist/"))';
  writeFileSync(preload, `process.on("SIGUSR2", () => process.stderr.write(${isLoaded} + "\\n"));`);
  const { child, output } = await hushport.serve([], { env: { NODE_OPTIONS: `--require ${preload}` } });
  await hushport.run(["status"]);
  for (const path of ["/api/agent/connectors", "/mcp"]) expect((await fetch(hushport.url + path)).status).toBe(401);
  child.kill("SIGUSR2");
  await until(() => output.stderr === "false\n", "the first answer");
  await hushport.run(["list"]);
  child.kill("SIGUSR2");
  await until(() => output.stderr === "false\ntrue\n", "the second answer");
});

posix("an idle Next.js leaves no hook on the gateway's promises, and serves again", async () => {
  await using hushport = new Hushport();
  const preload = join(hushport.userHome, "hooked.cjs");
  const isHooked = "(Object.getOwnPropertySymbols(Promise.resolve()).length > 0)";
  writeFileSync(preload, `process.on("SIGUSR2", () => process.stderr.write(${isHooked} + "\\n"));`);
  const { child, output } = await hushport.serve([], { env: { NODE_OPTIONS: `--require ${preload}` } });
  const follow = hushport.start(["logs", "--follow"]);
  for (let round = 0; round < 2; round++) {
    expect((await fetch(hushport.url)).status).toBe(200);
    expect((await hushport.api("GET", "connectors")).status).toBe(200);
    output.stderr = "";
    await until(() => child.kill("SIGUSR2") && output.stderr.endsWith("false\n"), "the hooks to go");
  }
  await hushport.run(["add", "ev", "--", node, realServer("everything")]);
  await until(() => follow.output.stdout.includes("Starting"), "the open stream to carry on");
});
