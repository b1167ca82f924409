import { expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, realpathSync, renameSync } from "node:fs";
import { join } from "node:path";
import { bin, Hushport, node, realServer } from "../support/hushport.ts";
import { giveCursor, startEntry, toolNames } from "./support.ts";

test.skipIf(process.platform !== "linux")("an entry works after the Node that wrote it is gone", async () => {
  await using hushport = new Hushport();
  const versions = join(hushport.userHome, "nodes");
  const oldNode = join(versions, "v20.19.0/bin/node");
  mkdirSync(join(oldNode, ".."), { recursive: true });
  copyFileSync(realpathSync(node), oldNode);
  const cursor = giveCursor(hushport, { memory: { command: node, args: [realServer("memory")] } });
  execFileSync(oldNode, [bin, "setup", "cursor", "--move"], { env: hushport.env });
  await hushport.run(["stop"]);
  renameSync(join(versions, "v20.19.0"), join(versions, "v22.1.0"));

  await using client = await startEntry(cursor.entries().memory);
  expect(await toolNames(client)).toContain("read_graph");
  expect(realpathSync(`/proc/${hushport.runtime?.pid}/exe`)).toBe(join(versions, "v22.1.0/bin/node"));
});
