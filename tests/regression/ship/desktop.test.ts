import { afterAll, beforeAll, expect, test } from "bun:test";
import { mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { signedInLink } from "../../../electron/src/runtime.ts";
import { stage } from "../../../scripts/support/stage.mjs";
import { textOf } from "../support/clients.ts";
import { Hushport, node, realServer } from "../support/hushport.ts";
import { expectToWork, scratchFolder } from "../support/installed.ts";

const scratch = scratchFolder();
const moved = join(scratch.path, "moved elsewhere");
const folder = join(moved, "hushport");

beforeAll(async () => {
  await stage(join(scratch.path, "staged"));
  renameSync(join(scratch.path, "staged"), moved);
});
afterAll(() => scratch[Symbol.dispose]());

test("the staged folder, moved elsewhere, works under Node", async () => {
  expect(readdirSync(join(moved, "app")).sort()).toEqual(["icon.png", "main.cjs", "package.json"]);
  await expectToWork(folder);
});

test("the shell starts the runtime or joins it, and ELECTRON_RUN_AS_NODE reaches no server", async () => {
  await using hushport = new Hushport();
  const installation = { executable: node, folder, env: hushport.env };
  const first = await signedInLink(installation);
  const { pid, url } = hushport.runtime;
  expect(first).toStartWith(`${url}/#key=`);
  expect(await signedInLink(installation)).not.toBe(first);
  expect(hushport.runtime.pid).toBe(pid);

  const args = [realServer("everything")];
  await hushport.save({ id: "ev", transport: "stdio", command: node, args, passEnv: ["ELECTRON_RUN_AS_NODE"] });
  const seen = textOf((await hushport.json(["call", "ev.get-env"])).result);
  expect(seen).toContain("PATH");
  expect(seen).not.toContain("ELECTRON_RUN_AS_NODE");
});

test("the shell learns why the runtime cannot start", async () => {
  await using hushport = new Hushport();
  mkdirSync(hushport.home);
  writeFileSync(join(hushport.home, "connectors.json"), "{");
  await expect(signedInLink({ executable: node, folder, env: hushport.env })).rejects.toThrow("connectors.json");
});
