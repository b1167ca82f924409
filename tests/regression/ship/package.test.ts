import { expect, test } from "bun:test";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Hushport, node, root, until } from "../support/hushport.ts";
import { expectToWork, scratchFolder, scriptIn, succeed } from "../support/installed.ts";

const onWindows = process.platform === "win32";

async function installGlobally(prefix: string, source: string) {
  await succeed("npm", ["install", "--global", "--prefix", prefix, source], { cwd: prefix });
  const folder = join(prefix, onWindows ? "" : "lib", "node_modules/hushport");
  await expectToWork(folder, onWindows ? undefined : [join(prefix, "bin/hushport")]);
  return folder;
}

test("the tarball installs globally, and a newer CLI offers to restart its runtime", async () => {
  using scratch = scratchFolder();
  const packed = await succeed("npm", ["pack", "--json", "--pack-destination", scratch.path], { cwd: root });
  const [{ filename, version, unpackedSize }] = JSON.parse(packed);
  expect(unpackedSize).toBeLessThan(30 * 2 ** 20);
  const folder = await installGlobally(scratch.path, join(scratch.path, filename));

  const dist = join(scriptIn(folder), "..");
  for (const path of readdirSync(dist).map((name) => join(dist, name))) {
    if (path.endsWith(".cache")) rmSync(path);
    else writeFileSync(path, readFileSync(path, "utf8").replaceAll(`version:"${version}"`, 'version:"0.0.1"'));
  }
  await using hushport = new Hushport();
  await succeed(node, [scriptIn(folder), "list"], { env: hushport.env });
  for (const args of [["list"], ["status"], ["stdio", "--agent", "tester"]]) {
    const { child, output } = hushport.start(args);
    child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
    await until(() => /0\.0\.1.*hushport restart/.test(output.stderr), `the notice from ${args[0]}`);
    child.kill();
  }
  expect((await hushport.json(["restart"])).version).toBe(version);
  expect((await hushport.run(["list"])).stderr).toBe("");
}, 300_000);

test("a git URL installs globally, built", async () => {
  using repository = scratchFolder();
  using prefix = scratchFolder();
  const listed = await succeed("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: root });
  for (const file of listed.split("\0").filter((name) => name && existsSync(join(root, name)))) {
    cpSync(join(root, file), join(repository.path, file));
  }
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "Test"]]) {
    await succeed("git", args, { cwd: repository.path });
  }
  await installGlobally(prefix.path, `git+${pathToFileURL(repository.path)}`);
}, 900_000);
