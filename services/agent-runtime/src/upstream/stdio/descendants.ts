import type { ProcessRegister } from "./process-register.ts";
import { descendantsOf, groupLeadersAmong } from "./process-tree.ts";

const FIRST_LOOK_MS = 20;
const LOOK_AGAIN_MS = 1_000;

/** Notes what a server has started while it lives. After its crash, nothing leads to a child that left its group. */
export class Descendants {
  readonly #noted = new Set<number>();
  #timer: NodeJS.Timeout | undefined;
  #lookedAt = 0;
  #hasEnded = false;

  constructor(
    private readonly pid: number,
    private readonly register: ProcessRegister,
  ) {}

  lookSoon(): void {
    if (this.#timer || this.#hasEnded) return;
    const wait = Math.max(FIRST_LOOK_MS, this.#lookedAt + LOOK_AGAIN_MS - Date.now());
    this.#timer = setTimeout(() => this.#look(), wait).unref();
  }

  async end(): Promise<void> {
    this.#hasEnded = true;
    clearTimeout(this.#timer);
    await this.register.end([...this.#noted]);
  }

  async #look(): Promise<void> {
    const found = groupLeadersAmong(await descendantsOf(this.pid));
    this.#timer = undefined;
    this.#lookedAt = Date.now();
    if (this.#hasEnded) return;
    const alive = groupLeadersAmong([...this.#noted]);
    for (const pid of this.#noted) if (!alive.includes(pid) && this.#noted.delete(pid)) this.register.remove(pid);
    for (const pid of found.filter((each) => !this.#noted.has(each))) {
      this.#noted.add(pid);
      this.register.add(pid);
    }
  }
}
