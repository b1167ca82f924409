import { expect } from "bun:test";
import { spawn } from "node:child_process";
import { mkdtempSync, readdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { overStdio, textOf } from "./clients.ts";
import { collect, Hushport, node, realServer } from "./hushport.ts";

export function scratchFolder() {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "hushport-")));
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true, force: true }) };
}

export async function succeed(command: string, args: string[], options = {}): Promise<string> {
  const shell = command === "npm" && process.platform === "win32";
  const { output, exited } = collect(spawn(command, args, { shell, stdio: ["ignore", "pipe", "pipe"], ...options }));
  if ((await exited) !== 0) throw new Error(`${command} ${args[0]} failed: ${output.stderr}`);
  return output.stdout;
}

export const scriptIn = (folder: string) => join(folder, "services/agent-runtime/dist/hushport.js");

const snapshot = (folder: string) =>
  readdirSync(folder, { recursive: true }).map((name) => `${name} ${statSync(join(folder, name)).mtimeMs}`);

/** The copy in `folder` serves the UI, a tool call and the bridge from elsewhere, and writes nothing in itself. */
export async function expectToWork(folder: string, [command, ...first] = [node, scriptIn(folder)]) {
  const before = snapshot(folder);
  await using home = new Hushport();
  const place = { env: home.env, cwd: home.userHome };
  const run = (...args: string[]) => succeed(command, [...first, ...args], place);

  await run("add", "ev", "--", node, realServer("everything"));
  expect(await run("call", "ev.echo", "message=hello")).toBe("Echo: hello\n");
  const page = await (await fetch((await run("open", "--no-browser")).trim())).text();
  const assets = page.match(/\/_next\/static\/[^"\\]+/g) ?? [];
  expect(assets.length).toBeGreaterThan(0);
  for (const asset of new Set(assets)) expect((await fetch(home.url + asset)).status).toBe(200);
  expect((await fetch(`${home.url}/no-such-page`)).status).toBe(404);
  {
    await using agent = await overStdio({ ...place, command, args: [...first, "stdio", "--agent", "tester"] });
    expect(textOf(await agent.callTool({ name: "ev__echo", arguments: { message: "hi" } }))).toBe("Echo: hi");
  }
  await run("stop");
  expect(snapshot(folder)).toEqual(before);
}
