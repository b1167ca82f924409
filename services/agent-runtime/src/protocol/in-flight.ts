/** Things that come and go many times a second, each under a number that is never given out again. */
export class InFlight<T> {
  // V8 keeps a Map's outgrown tables until a full collection. Boxed, what they held can be freed long before.
  readonly #boxes = new Map<number, { item: T | undefined }>();
  #last = 0;

  get size(): number {
    return this.#boxes.size;
  }

  add(item: T): number {
    this.#boxes.set(++this.#last, { item });
    return this.#last;
  }

  get(ticket: number): T | undefined {
    return this.#boxes.get(ticket)?.item;
  }

  take(ticket: number): T | undefined {
    const box = this.#boxes.get(ticket);
    const item = box?.item;
    if (box) box.item = undefined;
    this.#boxes.delete(ticket);
    return item;
  }

  tickets(): number[] {
    return [...this.#boxes.keys()];
  }

  /** Oldest first. */
  *[Symbol.iterator](): Iterator<T> {
    for (const { item } of this.#boxes.values()) if (item !== undefined) yield item;
  }
}
