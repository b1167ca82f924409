import { spawn, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hushport } from "./support/project.mjs";
import { root } from "./support/run.mjs";

const WAIT_MS = 90_000;
const programs = ["Hushport.app/Contents/MacOS/Hushport", "Hushport.exe", "hushport-desktop"];
const installers = join(root, "out/installers");
const program = readdirSync(installers)
  .flatMap((folder) => programs.map((name) => join(installers, folder, name)))
  .find(existsSync);
if (!program) throw new Error("There is no packaged app. Run `npm run desktop:dist`.");

const home = mkdtempSync(join(tmpdir(), "hushport-"));
const env = { ...process.env, HUSHPORT_HOME: home, HUSHPORT_PORT: "0" };
const app = spawn(program, [], { env, stdio: "inherit" });
try {
  // Only a page that loaded and traded its key makes this file.
  const deadline = Date.now() + WAIT_MS;
  while (!existsSync(join(home, "sessions.json"))) {
    if (Date.now() > deadline || app.exitCode !== null) throw new Error("The app did not show the UI, signed in.");
    await sleep(250);
  }
  const { url } = JSON.parse(readFileSync(join(home, "runtime.json"), "utf8"));
  if (!(await fetch(`${url}/api/desktop-health`)).ok) throw new Error("The runtime is not healthy.");
  console.log("The app started its runtime and showed the UI, signed in.");
} finally {
  app.kill();
  spawnSync(process.execPath, [hushport, "stop"], { env, stdio: "inherit" });
}
