import { describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { launcherCommand } from "@hushport/agent-runtime/moving/setup/launcher";
import { launcherScript } from "@hushport/agent-runtime/moving/setup/launcher-script";
import { openHome } from "./support.ts";

const node = Bun.which("node");
const report = "console.log(JSON.stringify({ argv: process.argv.slice(1), env: process.env }))";

function launch(home, installation, env = {}) {
  const usual = { platform: "linux", node, isElectron: false, userHome: home.home, env: {} };
  const launcher = home.write("launcher", launcherScript({ ...usual, ...installation }));
  const { stdout, stderr, status } = spawnSync("/bin/sh", [launcher, "stdio", "a b"], { env, encoding: "utf8" });
  return { status, stderr, ...(stdout && JSON.parse(stdout)) };
}

function installNode(home, folder: string) {
  mkdirSync(join(home.home, folder), { recursive: true });
  symlinkSync(node, join(home.home, folder, "node"));
}

describe.skipIf(process.platform === "win32")("the shell launcher", () => {
  test("pins the home folder, whatever characters its path has", async () => {
    await using home = await openHome();
    const odd = `it's $HOME \`x\` "y"`;
    const script = home.write(`${odd}/hushport.js`, report);
    const { argv, env } = launch(home, { script, env: { XDG_DATA_HOME: `/${odd}` } }, { HUSHPORT_HOME: "/other" });
    expect(argv).toEqual([script, "stdio", "a b"]);
    expect([env.HOME, env.XDG_DATA_HOME, env.HUSHPORT_HOME]).toEqual([home.home, `/${odd}`, undefined]);
  });

  test("passes over an old Node, and finds the Hushport that was installed with a new one", async () => {
    await using home = await openHome();
    chmodSync(home.write(".nvm/versions/node/v16.0.0/bin/node", "#!/bin/sh\nexit 1"), 0o755);
    home.write(".nvm/versions/node/v16.0.0/bin/hushport", "");
    installNode(home, ".nvm/versions/node/v24.0.0/bin");
    const installed = home.write(".nvm/versions/node/v24.0.0/bin/hushport", report);
    expect(launch(home, { node: "/gone/node", script: "/gone/hushport.js" }, { PATH: "" }).argv[0]).toBe(installed);
  });

  test("runs the desktop app's binary as Node", async () => {
    await using home = await openHome();
    const { env } = launch(home, { script: home.write("hushport.js", report), isElectron: true });
    expect(env.ELECTRON_RUN_AS_NODE).toBe("1");
  });

  test("finds the script inside an AppImage, wherever that is mounted", async () => {
    await using home = await openHome();
    const script = home.write("mount/resources/hushport.js", report);
    const mounted = home.write("mounted.cjs", `process.execPath = ${JSON.stringify(join(home.home, "mount/app"))}`);
    const image = home.write("Hushport.AppImage", `#!/bin/sh\nexec "${node}" -r "${mounted}" "$@"`);
    chmodSync(image, 0o755);
    const earlier = { node: "/earlier/app", script: "/earlier/resources/hushport.js", env: { APPIMAGE: image } };
    expect(launch(home, { ...earlier, isElectron: true }).argv).toEqual([script, "stdio", "a b"]);
  });
});

test("on Windows, cmd.exe runs a batch file that pins the home folder", () => {
  const data = "C:\\Users\\Zoë 100%\\hushport";
  const env = { HUSHPORT_HOME: data, SystemRoot: "D:\\Win" };
  expect(launcherCommand({ data }, env, "win32")).toEqual({
    command: "D:\\Win\\System32\\cmd.exe",
    args: ["/d", "/c", "call", `${data}\\bin\\hushport.cmd`],
    env: { HUSHPORT_HOME: data },
  });
  const installation = { platform: "win32", node: "C:\\App\\app.exe", script: "C:\\App\\h.js", userHome: "C:\\U", env };
  const lines = launcherScript({ ...installation, isElectron: true }).split("\r\n");
  expect(lines[0]).toBe("@echo off");
  expect(lines).toContain('set "HUSHPORT_HOME=C:\\Users\\Zoë 100%%\\hushport"');
  expect(lines).toContain('set "ELECTRON_RUN_AS_NODE=1"');
});

test("a launcher whose path has a space is run by the shell", () => {
  const launcher = { command: "/bin/sh", args: ["/Application Support/hushport/bin/hushport"] };
  expect(launcherCommand({ data: "/Application Support/hushport" }, {}, "darwin")).toEqual(launcher);
});
