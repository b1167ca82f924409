import { hushport, peers, relay } from "./support/contenders.mjs";
import { echo, large, listAll } from "./support/echo.mjs";
import { budgets, interleave, p50, perSecond } from "./support/measure.mjs";
import { memoryOf, until } from "./support/processes.mjs";
import { atLeast, atMost, figure, TARGET_HEADINGS, targetRow } from "./support/report.mjs";

async function startUntilFirstAnswer({ start, prefix }) {
  const { client, ...started } = await start();
  await until(async () => (await listAll(client)).length > 0, "the tools");
  await echo(client, prefix)(0);
  return { ...started, echo: echo(client, prefix), large: large(client, prefix, 1e6) };
}

async function measureStart(contender) {
  const before = performance.now();
  const { pid, stop } = await startUntilFirstAnswer(contender);
  const sample = { startMs: performance.now() - before, memory: memoryOf(pid).own };
  await stop();
  return sample;
}

async function measureCalls(contenders, budget) {
  const running = [];
  try {
    for (const contender of contenders) {
      running.push(await startUntilFirstAnswer(contender));
      await perSecond(running.at(-1).echo, budget.warmUp);
    }
    const loaded = await interleave(running, budget.loadTurns, async (subject) => {
      const before = performance.eventLoopUtilization();
      const rate = await perSecond(subject.echo, { ...budget.load, ms: budget.load.ms / 2 });
      return {
        rate,
        clientBusy: performance.eventLoopUtilization(before).utilization,
        loadedMemory: memoryOf(subject.pid).own,
      };
    });
    // Times of single calls drift with the scheduler, so the contenders take many short turns.
    const single = await interleave(running, budget.turns, async (subject) => ({
      p50: await p50(subject.echo, { count: 200, ms: 200 }),
      largeMs: await p50(subject.large, { count: 3, ms: 200 }),
    }));
    return loaded.map((figures, n) => ({ ...single[n], ...figures }));
  } finally {
    await Promise.all(running.map(({ stop }) => stop()));
  }
}

function targets([ours, floor, ...others]) {
  const row = (measure, figureOf, bound, target) => {
    const sign = bound === atLeast ? -1 : 1;
    const [best] = others.toSorted((a, b) => sign * (figureOf(a) - figureOf(b)));
    return targetRow(measure, figureOf(ours), best.name, figureOf(best), bound, target);
  };
  return [
    TARGET_HEADINGS,
    row("Calls a second, 32 in flight", (each) => each.rate, atLeast, 3),
    row("p50 added to the relay's, ms", (each) => each.p50 - floor.p50, atMost, 0.5),
    row("A 1 MB result, ms", (each) => each.largeMs, atMost, 1),
    row("Start to first answer, ms", (each) => each.startMs),
    row("Memory at rest, MB", (each) => each.memory),
    row("Memory under load, MB", (each) => each.loadedMemory),
  ];
}

export async function run({ quick, table }) {
  const budget = budgets(quick);
  const contenders = [await hushport(1, 2), relay(), ...peers()];
  const starts = await interleave(contenders, budget.rounds, measureStart);
  const calls = await measureCalls(contenders, budget);
  const results = contenders.map(({ name }, n) => ({ name, ...starts[n], ...calls[n] }));
  table("One stdio server", [
    ["Gateway", "Calls/s", "Range", "Client busy", "p50, ms", "1 MB, ms", "Start, ms", "At rest, MB", "Loaded, MB"],
    ...results.map((each) => [
      each.name,
      each.rate,
      each.range.rate.map(figure).join(" to "),
      `${Math.round(each.clientBusy * 100)}%`,
      each.p50,
      each.largeMs,
      each.startMs,
      each.memory,
      each.loadedMemory,
    ]),
  ]);
  table("One stdio server, against the best peer", targets(results));
}
