export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of `work`, run one at a time, `count` times or for `ms`, after one run that is not counted. */
export async function p50(work, { count, ms }) {
  await work(0);
  const times = [];
  const deadline = performance.now() + ms;
  do times.push(await timed(() => work(times.length)));
  while (times.length < count && performance.now() < deadline);
  return median(times);
}

/** Completions a second with `inFlight` at once, over `count` runs or `ms`, whichever ends first. */
export async function perSecond(work, { count, ms, inFlight = 32 }) {
  let started = 0;
  const deadline = performance.now() + ms;
  const loop = async () => {
    while (started < count && performance.now() < deadline) await work(started++);
  };
  const elapsed = await timed(() => Promise.all(Array.from({ length: inFlight }, loop)));
  return (started * 1000) / elapsed;
}

/** Measures every subject in each round, starting one further along each time. Gives each figure's median and range. */
export async function interleave(subjects, rounds, measure) {
  const samples = subjects.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (let step = 0; step < subjects.length; step++) {
      const turn = (round + step) % subjects.length;
      samples[turn].push(await measure(subjects[turn]));
    }
  }
  return samples.map((taken) => {
    const each = (reduce) => Object.keys(taken[0]).map((key) => [key, reduce(taken.map((sample) => sample[key]))]);
    const range = Object.fromEntries(each((values) => [Math.min(...values), Math.max(...values)]));
    return { ...Object.fromEntries(each(median)), range };
  });
}

/** Runs named steps in order, over and over, and gives each one's median time. */
export async function timeSteps(steps, cycles) {
  const times = new Map(steps.map(([name]) => [name, []]));
  for (let cycle = 0; cycle < cycles; cycle++) {
    for (const [name, work] of steps) times.get(name).push(await timed(work));
  }
  return Object.fromEntries([...times].map(([name, taken]) => [name, median(taken)]));
}

export const budgets = (quick) => ({
  rounds: quick ? 1 : 5,
  loadTurns: quick ? 1 : 21,
  turns: quick ? 3 : 49,
  wideRounds: quick ? 1 : 3,
  cycles: quick ? 1 : 7,
  warmUp: { count: 10_000, ms: quick ? 500 : 4000 },
  load: { count: 40_000, ms: quick ? 500 : 2000 },
  serial: { count: 2000, ms: quick ? 200 : 1000 },
  heavy: { count: quick ? 3 : 15, ms: quick ? 1000 : 3000 },
  huge: { count: quick ? 1 : 3, ms: 3000 },
});

export function expect(holds, what) {
  if (!holds) throw new Error(`Wrong answer: ${what}`);
}
