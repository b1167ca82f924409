import { hushport, mcpHub } from "./support/contenders.mjs";
import { echo, listAll, listing } from "./support/echo.mjs";
import { budgets, interleave, p50 } from "./support/measure.mjs";
import { memoryOf, until } from "./support/processes.mjs";
import { atMost, TARGET_HEADINGS, targetRow } from "./support/report.mjs";

const SERVERS = 20;
const TOOLS_EACH = 50;
const POLL_MS = 50;

async function measure({ start }, budget) {
  const before = performance.now();
  const { client, pid, stop } = await start();
  try {
    await until(async () => (await listAll(client)).length === SERVERS * TOOLS_EACH, "the full listing", POLL_MS);
    const restartMs = performance.now() - before;
    const listed = memoryOf(pid);
    const listMs = await p50(listing(client, SERVERS * TOOLS_EACH), budget.serial);
    for (let n = 0; n < SERVERS; n++) await echo(client, `s${n}__`)(n);
    return { restartMs, memory: listed.all, sharedMemory: listed.shared, listMs, runningMemory: memoryOf(pid).all };
  } finally {
    await stop();
  }
}

export async function run({ quick, table }) {
  const budget = budgets(quick);
  const contenders = [await hushport(SERVERS, TOOLS_EACH), mcpHub(SERVERS, TOOLS_EACH)];
  const [ours, theirs] = await interleave(contenders, budget.rounds, (contender) => measure(contender, budget));
  const row = (measure, key, ...target) => targetRow(measure, ours[key], contenders[1].name, theirs[key], ...target);
  table(`${SERVERS} servers of ${TOOLS_EACH} tools`, [
    TARGET_HEADINGS,
    row("Restart to the full listing, ms", "restartMs", atMost, 0.5),
    row("Memory then, children included, MB", "memory", atMost, 0.1),
    row("The same, shared pages split (PSS), MB", "sharedMemory"),
    row("Memory with all running, MB", "runningMemory"),
    row("Listing the tools, ms", "listMs", atMost, 1),
  ]);
}
