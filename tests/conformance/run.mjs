import { join } from "node:path";
import { startFixture } from "./fixture/server.mjs";
import { startRelay } from "./listen.mjs";
import { api, startProduct } from "./product.mjs";
import { runScenario } from "./suite.mjs";

async function checkServer(scenario, product, id, upstream) {
  const fixture = await startFixture(upstream ?? scenario.revision);
  const relay = product && (await startRelay(`${product.url}/mcp/${id}`, product.agentToken));
  try {
    if (product) await api(product, "POST", "connectors", { id, transport: "http", url: fixture.url });
    return await runScenario(scenario, ["--url", (relay ?? fixture).url]);
  } finally {
    if (product) await api(product, "DELETE", `connectors?id=${id}`);
    relay?.close();
    fixture.close();
  }
}

function checkClient(scenario, product) {
  const command = `"${process.execPath}" "${join(import.meta.dirname, "client-adapter.mjs")}"`;
  return runScenario(scenario, ["--command", command], { CONFORMANCE_PRODUCT: JSON.stringify(product) });
}

/** One at a time: some scenarios time a reconnection, and some share the fixed callback port. */
export async function countFailures(scenarios, { fixtureOnly, upstream }) {
  const product = fixtureOnly ? undefined : await startProduct();
  let failures = 0;
  try {
    for (const [index, scenario] of scenarios.entries()) {
      const problems = await (scenario.side === "server"
        ? checkServer(scenario, product, `fixture-${index}`, upstream)
        : checkClient(scenario, product));
      console.log(`${problems.length > 0 ? "FAIL" : "pass"} ${scenario.side} ${scenario.revision} ${scenario.name}`);
      for (const problem of problems) console.log(`     ${problem}`);
      if (problems.length > 0) failures++;
    }
  } finally {
    await product?.close();
  }
  return failures;
}
