import { chromium } from "playwright-core";
import { getChromium } from "./chromium.mjs";

const offTheNetwork = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
];

export function launchChromium() {
  return chromium.launch({ executablePath: getChromium(), args: ["--disable-gpu", ...offTheNetwork] });
}
