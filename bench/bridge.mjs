import { overStdio } from "./support/client.mjs";
import { echoConnectors } from "./support/echo.mjs";
import { bin, withHushport } from "./support/hushport.mjs";
import { interleave } from "./support/measure.mjs";
import { memoryOf, startNode } from "./support/processes.mjs";
import { atMost } from "./support/report.mjs";

const BARE = `process.stdin.once("data", () => console.log('{"jsonrpc":"2.0","id":1,"result":{}}'))`;

async function measure(args, env) {
  const before = performance.now();
  const started = startNode(args, env);
  const client = await overStdio(started);
  const sample = { ms: performance.now() - before, memory: memoryOf(started.child.pid).all };
  await client.close();
  return sample;
}

export function run({ quick, table }) {
  return withHushport({ connectors: echoConnectors(1, 2) }, async (hushport) => {
    await hushport.fillCatalogue(await hushport.addAgent("bench"), 2);
    const programs = [
      [bin, "stdio", "--agent", "bench"],
      ["-e", BARE],
    ];
    const [bridge, bare] = await interleave(programs, quick ? 5 : 31, (args) => measure(args, hushport.env));
    const row = (name, key, target) => {
      const added = bridge[key] - bare[key];
      return [name, bridge[key], bare[key], added, ...atMost(added, target)];
    };
    table("The bridge, with the runtime up", [
      ["Measure", "Bridge", "Bare Node", "Added", "Target", "Verdict"],
      row("Start to the answer to initialize, ms", "ms", 60),
      row("Memory then, MB", "memory", 15),
    ]);
  });
}
