import type { Connector } from "../connector-contract.ts";
import type { Fetch } from "../network/fetch.ts";
import type { Challenge } from "./challenge.ts";
import type { Grant } from "./grant.ts";
import type { GrantStore } from "./grant-store.ts";

/** Spends each refresh token once, however many calls find it stale. */
export class Refresher {
  readonly #running = new Map<Grant, Promise<void>>();
  /** Tokens that could not be written yet. The ones on disk are spent, so the write is tried again, not the refresh. */
  readonly #unsaved = new WeakMap<Grant, Grant>();

  constructor(
    private readonly grants: GrantStore,
    private readonly fetch: Fetch,
  ) {}

  /** Does nothing when the grant has been replaced already. */
  async refresh(connector: Connector, stale: Grant, challenge?: Challenge): Promise<void> {
    if (!this.#running.has(stale) && this.grants.byId(stale.id) === stale) {
      this.#running.set(
        stale,
        this.#replace(connector, stale, challenge).finally(() => this.#running.delete(stale)),
      );
    }
    await this.#running.get(stale);
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.#running.values());
  }

  async #replace(connector: Connector, stale: Grant, challenge: Challenge | undefined): Promise<void> {
    const { renewGrant, revoke } = await import("./protocol.ts");
    const next = this.#unsaved.get(stale) ?? (await renewGrant(connector, stale, challenge, this.fetch));
    if (next === stale) return;
    if (next) this.#unsaved.set(stale, next);
    const found = await this.grants.update(stale.id, (current) => (current === stale ? next : current));
    const signedOutMeanwhile = found === undefined;
    if (signedOutMeanwhile && next) await revoke(next, this.fetch);
  }
}
