import { bounded } from "../../regression/support/hushport.ts";

/** `npm run stress` sets HUSHPORT_STRESS; without it the same tests run their quick part. */
export const isLong = process.env.HUSHPORT_STRESS === "long";
export const seed = Number(process.env.HUSHPORT_STRESS_SEED ?? 1);

export const sized = <T>(quick: T, long: T) => (isLong ? long : quick);
export const TIME_LIMIT_MS = sized(120_000, 1_200_000);

export const report = (line: string) => isLong && console.log(`  ${line}`);

/** Each name has its own sequence, so a test makes the same choices when it runs alone. */
export function dice(name: string) {
  let throws = 0;
  const below = (limit: number) => Number(Bun.hash(`${seed} ${name} ${throws++}`) % BigInt(limit));
  return { below, pick: <T>(items: readonly T[]) => items[below(items.length)] };
}

export const inTime = <T>(work: Promise<T>, what: string, ms = 30_000) =>
  bounded(work, () => `${what} (seed ${seed})`, ms);

export const times = <T>(count: number, make: (at: number) => T) => Array.from({ length: count }, (_, at) => make(at));
