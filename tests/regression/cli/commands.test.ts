import { afterAll, expect, test } from "bun:test";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Hushport, node, realServer, root, until } from "../support/hushport.ts";
import { recordingServer } from "../support/raw-http.ts";

const hushport = new Hushport();
afterAll(() => hushport[Symbol.asyncDispose]());

const secret = "sk-made-up-7d1e5b9a3c6f0248";
const everything = ["--", node, realServer("everything")];
const stored = (id: string) =>
  JSON.parse(readFileSync(join(hushport.home, "connectors.json"), "utf8")).connectors.find((one) => one.id === id);

test("add saves and tests, reading bare keys from stdin; an id that exists needs --replace", async () => {
  const args = ["add", "ev", "--env", "A", "--env", "B=x=y", "--env", "C", ...everything];
  const added = await hushport.run(args, { input: `${secret}\r\n two words \r\n` });
  expect(added).toMatchObject({ code: 0, stdout: expect.stringMatching(/^ev works: \d+ tools/) });
  expect(stored("ev").env).toEqual({ A: secret, B: "x=y", C: " two words " });

  expect(await hushport.run(["add", "ev", ...everything])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--replace"),
  });
  expect(stored("ev").env.A).toBe(secret);
  expect((await hushport.run(["add", "ev", "--replace", "--env", `D=${secret}`, ...everything])).code).toBe(0);
  expect(stored("ev").env).toEqual({ D: secret });
});

test("disable and enable keep the secrets, and --json is the route's body", async () => {
  expect((await hushport.json(["disable", "ev"])).connectors[0].status.state).toBe("disabled");
  expect((await hushport.run(["call", "ev.echo", "message=x"])).code).toBe(1);
  await hushport.run(["enable", "ev"]);
  expect(stored("ev").env).toEqual({ D: secret });
  expect(await hushport.json(["test", "ev"])).toEqual(
    (await hushport.api("POST", "connectors/test", { id: "ev" })).body,
  );
  expect(await hushport.json(["list"])).toEqual((await hushport.api("GET", "connectors")).body);
  expect((await hushport.run(["tools"])).stdout).toContain("ev.echo");
});

test("call types key=value by the schema, and keeps a server's escapes off the terminal", async () => {
  expect((await hushport.run(["call", "ev.get-sum", "--input", '{"a": 1}', "b=2"])).stdout).toContain("is 3");
  expect((await hushport.run(["call", "ev.echo", "message=007"])).stdout).toBe("Echo: 007\n");
  expect((await hushport.run(["call", "ev.echo", "message=\x1b[2J"])).stdout).not.toContain("\x1b");
  expect((await hushport.run(["call", "ev.get-sum", "a=one", "b=2"])).code).toBe(2);
  expect((await hushport.run(["call", "ev.get-sum"])).code).toBe(1);
  expect(await hushport.json(["call", "none.echo"])).toMatchObject({ ok: false, error: { code: "not-found" } });
});

test.skipIf(process.platform === "win32")("call shows progress, and Ctrl-C cancels it", async () => {
  const call = hushport.start(["call", "ev.trigger-long-running-operation", "duration=600", "steps=6000"]);
  await until(() => call.output.stderr.includes("/6000"), "progress");
  call.child.kill("SIGINT");
  const outcomes = async () => (await hushport.json(["activity"])).activity.map(({ outcome }) => outcome);
  await until(async () => (await outcomes()).includes("cancelled"), "the cancellation");
});

test("logs --follow shows what was logged, then what comes", async () => {
  const follow = hushport.start(["logs", "ev", "--follow"]);
  const starts = () => follow.output.stdout.match(/Starting/g)?.length ?? 0;
  const before = await until(starts, "old lines");
  for (const command of ["disable", "enable", "test"]) await hushport.run([command, "ev"]);
  await until(() => starts() > before, "a new line");
});

test("a relative script still runs, from the caller's folder", async () => {
  const args = ["add", "local", "--", node, "dist/index.js"];
  expect((await hushport.run(args, { cwd: join(realServer("memory"), "../..") })).code).toBe(0);
  expect((await hushport.json(["remove", "local"])).connectors.map(({ id }) => id)).toEqual(["ev"]);
});

test("doctor passes, then names a missing command and a file that others can read", async () => {
  expect((await hushport.run(["doctor"])).code).toBe(0);
  expect((await hushport.run(["add", "gone", "--", "hushport-no-such-command"])).code).toBe(1);
  chmodSync(join(hushport.home, "connectors.json"), 0o644);
  const { code, stdout } = await hushport.run(["doctor", "--json"]);
  const problems = JSON.parse(stdout).findings.filter(({ level }) => level === "problem");
  expect(code).toBe(1);
  const permissions = process.platform === "win32" ? [] : ["permissions"];
  expect(problems.map(({ subject }) => subject)).toEqual([...permissions, "gone", "PATH"]);
});

test.each([
  [secret],
  ["list", secret],
  ["list", `--token=${secret}`],
  ["add", "x", "npx", `--key=${secret}`],
  ["add", "x", "https://x.example", "--header", `Bearer ${secret}`],
  ["add", "x", `x.example/mcp?key=${secret}`],
  ["call", "ev.echo", secret],
  ["call", "ev.echo", "--input", `{${secret}`],
  ["serve", "--port", secret],
  ["list", "--url", secret],
])("wrong usage exits 2 and repeats no argument: %#", async (...args) => {
  const { code, stdout, stderr } = await hushport.run(["--json", ...args]);
  expect(code).toBe(2);
  expect(JSON.parse(stdout).error.code).toBe("usage");
  expect(stdout + stderr).not.toContain(secret);
});

test("--version, --help and a mistyped command", async () => {
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  expect(await hushport.run(["--version"])).toMatchObject({ code: 0, stdout: `${version}\n` });
  expect(await hushport.run(["add", "--help"])).toMatchObject({ code: 0, stdout: expect.stringContaining("--json") });
  expect((await hushport.run(["lisst"])).stderr).toContain("Did you mean list?");
});

test.skipIf(process.platform === "win32")("hushport alone prints a link and gives it to $BROWSER", async () => {
  const browser = join(hushport.userHome, "my browser");
  writeFileSync(browser, '#!/bin/sh\necho "$1" > "$0.link"\n', { mode: 0o700 });
  const { stdout } = await hushport.run([], { env: { BROWSER: browser } });
  expect(stdout).toStartWith(`${hushport.url}/#key=`);
  await until(
    async () =>
      (await Bun.file(`${browser}.link`)
        .text()
        .catch(() => "")) === stdout,
    "the browser",
  );
});

test("--url uses HUSHPORT_ADMIN_TOKEN and nothing of the local home", async () => {
  await using elsewhere = new Hushport({ HUSHPORT_ADMIN_TOKEN: hushport.runtime?.adminToken });
  expect((await elsewhere.json(["list", "--url", hushport.url])).connectors[0].id).toBe("ev");
  expect(elsewhere.runtime).toBeUndefined();

  await using remote = recordingServer(() => Response.json({ connectors: [] }));
  expect((await hushport.run(["list", "--url", remote.url])).code).toBe(2);
  const env = { HUSHPORT_ADMIN_TOKEN: "made-up-remote-token" };
  expect((await hushport.run(["list", "--url", remote.url], { env })).code).toBe(0);
  for (const args of [["import"], ["setup", "cursor"], ["secret", "list"], ["serve"]]) {
    expect((await hushport.run([...args, "--url", remote.url], { env })).code).toBe(2);
  }
  expect(remote.requests).toEqual([expect.stringContaining("Bearer made-up-remote-token")]);
  expect(remote.requests.join()).not.toContain(hushport.runtime?.adminToken);
});
