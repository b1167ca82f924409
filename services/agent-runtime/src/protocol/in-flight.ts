interface Entry<T> {
  readonly ticket: number;
  readonly item: T;
}

const MAX_IDLE_SLOTS = 256;

/**
 * Things that come and go many times a second, each under a number that is never given out again. It is a ring, not a
 * Map: V8 keeps a Map's outgrown tables, and all that they held, until a full collection.
 */
export class InFlight<T> {
  size = 0;
  #ring: (Entry<T> | undefined)[] = new Array(4);
  #last = 0;

  add(item: T): number {
    if (++this.size * 2 > this.#ring.length) this.#grow();
    const ring = this.#ring;
    do this.#last++;
    while (ring[this.#last % ring.length]);
    ring[this.#last % ring.length] = { ticket: this.#last, item };
    return this.#last;
  }

  get(ticket: number): T | undefined {
    const entry = this.#ring[ticket % this.#ring.length];
    return entry?.ticket === ticket ? entry.item : undefined;
  }

  take(ticket: number): T | undefined {
    const item = this.get(ticket);
    if (item === undefined) return undefined;
    this.#ring[ticket % this.#ring.length] = undefined;
    if (--this.size === 0 && this.#ring.length > MAX_IDLE_SLOTS) this.#ring = new Array(MAX_IDLE_SLOTS);
    return item;
  }

  tickets(): number[] {
    return this.#entries().map(({ ticket }) => ticket);
  }

  /** Oldest first. */
  *[Symbol.iterator](): Iterator<T> {
    for (const { item } of this.#entries()) yield item;
  }

  #entries(): Entry<T>[] {
    return this.#ring.filter((entry) => entry !== undefined).sort((a, b) => a.ticket - b.ticket);
  }

  #grow(): void {
    const entries = this.#entries();
    this.#ring = new Array(this.#ring.length * 2);
    for (const entry of entries) this.#ring[entry.ticket % this.#ring.length] = entry;
  }
}
