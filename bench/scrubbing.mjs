import { randomBytes, randomUUID } from "node:crypto";
import { echo, echoConnectors, large, madeUpSecret } from "./support/echo.mjs";
import { withHushport } from "./support/hushport.mjs";
import { budgets, expect, interleave, p50, perSecond } from "./support/measure.mjs";
import { bySize } from "./support/report.mjs";

const kinds = [
  madeUpSecret,
  randomUUID,
  () => randomBytes(16).toString("hex"),
  () => randomBytes(30).toString("base64"),
];

function withSecrets(count, work) {
  const env = Object.fromEntries(Array.from({ length: count }, (_, n) => [`KEY_${n}`, kinds[n % kinds.length]()]));
  return withHushport({ connectors: [{ ...echoConnectors(1, 2)[0], env }] }, async (hushport) => {
    const client = await hushport.connect({ token: await hushport.addAgent("bench") });
    const key = `KEY_${count - 1}`;
    async function leak() {
      const { content } = await client.request("tools/call", { name: "s0__echo", arguments: { text: env[key] } });
      expect(content[0].text === `[hushport:hidden s0.${key}]`, "a hidden secret");
    }
    return work({ client, leak });
  });
}

export function run({ quick, table }) {
  const budget = budgets(quick);
  const measure = async ({ client, leak }) => ({
    "Time a call, 32 in flight, µs": 1e6 / (await perSecond(echo(client, "s0__"), budget.load)),
    "A result that holds a secret, ms": await p50(leak, budget.serial),
    "A 1 MB result, ms": await p50(large(client, "s0__", 1e6), budget.heavy),
    "A 10 MB result, ms": await p50(large(client, "s0__", 1e7), budget.huge),
  });
  return withSecrets(1, (one) =>
    withSecrets(1000, async (thousand) => {
      for (const { client } of [one, thousand]) await perSecond(echo(client, "s0__"), budget.warmUp);
      const results = (await interleave([one, thousand], budget.rounds, measure)).map(({ range: _, ...rest }) => rest);
      table("Scrubbing", bySize([{ name: "1 secret" }, { name: "1,000 secrets" }], results));
    }),
  );
}
