import { execFileSync } from "node:child_process";
import { availableParallelism, cpus, loadavg, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { root } from "../bench/support/processes.mjs";
import { figure, table } from "../bench/support/report.mjs";

const parts = {
  race: "one server, against mcp-hub, mcp-proxy, supergateway and a bare relay",
  fleet: "20 servers of 50 tools, against mcp-hub",
  traffic: "both eras, HTTP servers with static and OAuth tokens, the bridge",
  bridge: "the bridge's start time and memory over bare Node",
  scrubbing: "calls and large results with 1 secret and with 1,000",
  scale: "listings, search, API routes, commands and import, at the usual size and ten times it",
  recall: "search mode's top-5 recall over real servers' tools",
  screens: "the app's screens in a browser",
};

const usage = [
  "Usage: npm run bench -- [PART]... [--quick] [--no-build]",
  "  --quick     one short round at the usual size: a check that it runs, not a measurement",
  "  --no-build  measure the build that is there",
  ...Object.entries(parts).map(([name, about]) => `  ${name.padEnd(12)}${about}`),
].join("\n");

const options = { quick: { type: "boolean" }, "no-build": { type: "boolean" }, help: { type: "boolean" } };
const { values, positionals } = parseArgs({ options, strict: false });
const isUnderstood =
  positionals.every((name) => Object.hasOwn(parts, name)) && Object.keys(values).every((name) => name in options);
if (values.help || !isUnderstood) {
  console.error(usage);
  process.exit(isUnderstood ? 0 : 2);
}

if (!values["no-build"]) execFileSync(process.execPath, ["scripts/build.mjs"], { cwd: root, stdio: ["ignore", 2, 2] });

const machine = `${availableParallelism()} cores (${cpus()[0]?.model}), ${figure(totalmem() / 2 ** 30)} GiB`;
console.log(`Node ${process.versions.node} on ${process.platform}, ${machine}, load ${figure(loadavg()[0])}`);

let failed = false;
for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) {
  try {
    const { run } = await import(`../bench/${name}.mjs`);
    await run({ quick: values.quick === true, table });
  } catch (error) {
    console.error(`\nThe part ${name} failed:`, error);
    failed = true;
  }
}
process.exit(failed ? 1 : 0);
