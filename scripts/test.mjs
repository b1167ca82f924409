import { getChromium } from "./support/chromium.mjs";
import { build } from "./support/project.mjs";
import { binOf, run } from "./support/run.mjs";

const args = process.argv.slice(2);
const paths = args.filter((arg) => arg.includes("tests"));
const needsBrowser = paths.length === 0 || paths.some((path) => /browser|tests(\/regression)?\/?$/.test(path));

build();
run(binOf("bun"), ["test", ...args], { env: needsBrowser ? { HUSHPORT_TEST_CHROMIUM: getChromium() } : {} });
