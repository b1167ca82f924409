import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { binOf, node, root, run } from "./run.mjs";

function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

const installedChromium = () => onPath("chromium", "chromium-browser", "google-chrome", "google-chrome-stable");

function fromDebian() {
  if (process.getuid?.() !== 0 || !onPath("apt-get")) return undefined;
  const env = { DEBIAN_FRONTEND: "noninteractive" };
  run("apt-get", ["update"], { env });
  run("apt-get", ["install", "--yes", "--no-install-recommends", "chromium", "fonts-dejavu-core"], { env });
  return installedChromium();
}

function fromPlaywright() {
  const path = createRequire(join(root, "tests/regression/package.json"))("playwright-core").chromium.executablePath();
  if (!existsSync(path)) node([binOf("playwright-core", undefined, "tests/regression"), "install", "chromium"]);
  return path;
}

/** The path of a browser for the tests, installed if there is none. */
export const getChromium = () =>
  process.env.HUSHPORT_TEST_CHROMIUM || installedChromium() || fromDebian() || fromPlaywright();
