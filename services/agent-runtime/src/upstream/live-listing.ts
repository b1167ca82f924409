import { setTimeout as sleep } from "node:timers/promises";
import { objectOr } from "../protocol/json-rpc.ts";
import type { ListKind } from "../protocol/revisions.ts";
import { type Listing, type ListSource, offersList, readList } from "./listing.ts";

const PAUSE_BETWEEN_READS_MS = 100;
const MAX_AGE_MS = { announced: 60_000, unannounced: 2_000 };

interface Reading {
  readonly done: Promise<void>;
  isWantedAgain: boolean;
}

/** An open connection's own lists. Any number of requests to read one again cost at most one more read. */
export class LiveListing {
  readonly #readings = new Map<ListKind, Reading>();
  readonly #readAt = new Map<ListKind, number>();

  constructor(
    public current: Listing,
    private readonly source: ListSource,
    /** Sees each list before it becomes current. */
    private readonly inspect: (part: Partial<Listing>) => Promise<void>,
    private readonly onRead: (before: Listing, kind: ListKind) => void,
  ) {}

  announces(kind: ListKind): boolean {
    return objectOr(this.current.capabilities[kind]).listChanged === true;
  }

  isOld(kind: ListKind): boolean {
    const maxAge = this.announces(kind) ? MAX_AGE_MS.announced : MAX_AGE_MS.unannounced;
    return !this.#readings.has(kind) && Date.now() - (this.#readAt.get(kind) ?? 0) > maxAge;
  }

  read(kind: ListKind): Promise<void> {
    const running = this.#readings.get(kind);
    if (running) {
      running.isWantedAgain = true;
      return running.done;
    }
    if (!offersList(this.current, kind)) return Promise.resolve();
    const reading: Reading = { done: this.#readOnce(kind), isWantedAgain: false };
    this.#readings.set(kind, reading);
    void reading.done.catch(() => undefined).then(() => this.#finish(kind, reading));
    return reading.done;
  }

  async #finish(kind: ListKind, reading: Reading): Promise<void> {
    if (reading.isWantedAgain) await sleep(PAUSE_BETWEEN_READS_MS);
    this.#readings.delete(kind);
    if (reading.isWantedAgain) await this.read(kind).catch(() => undefined);
  }

  async #readOnce(kind: ListKind): Promise<void> {
    this.#readAt.set(kind, Date.now());
    const part = await readList(this.source, kind, this.current);
    await this.inspect(part);
    const before = this.current;
    this.current = { ...before, ...part };
    this.onRead(before, kind);
  }
}
