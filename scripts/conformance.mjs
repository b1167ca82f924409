import { parseArgs } from "node:util";
import { countFailures } from "../tests/conformance/run.mjs";
import { installSuite, requiredScenarios } from "../tests/conformance/suite.mjs";

const { values, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    side: { type: "string" },
    revision: { type: "string" },
    upstream: { type: "string" },
    "fixture-only": { type: "boolean" },
  },
});
const { upstream, "fixture-only": fixtureOnly, side = fixtureOnly && "server", revision } = values;

installSuite();
const scenarios = requiredScenarios()
  .filter((scenario) => scenario.side === (side ?? scenario.side))
  .filter((scenario) => scenario.revision === (revision ?? scenario.revision))
  .filter(({ name }) => names.length === 0 || names.includes(name));
const unknown = names.find((name) => !scenarios.some((scenario) => scenario.name === name));
if (unknown || scenarios.length === 0) {
  console.error(`No required scenario matches ${unknown ?? "those options"}. See docs/conformance.md.`);
  process.exit(2);
}

const failed = await countFailures(scenarios, { fixtureOnly, upstream });
console.log(`${scenarios.length - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
