import { build } from "./support/project.mjs";
import { binOf, run } from "./support/run.mjs";

const args = process.argv.slice(2);
const paths = args.some((arg) => arg.includes("tests")) ? [] : ["tests/stress"];
const seed = process.env.HUSHPORT_STRESS_SEED ?? "1";

build();
console.log(`Seed ${seed}. Set HUSHPORT_STRESS_SEED for another.`);
run(binOf("bun"), ["test", ...paths, ...args], { env: { HUSHPORT_STRESS: "long", HUSHPORT_STRESS_SEED: seed } });
