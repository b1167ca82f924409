import type { Connector } from "../connector-contract.ts";
import type { Fetch } from "../network/fetch.ts";
import type { Challenge } from "./challenge.ts";
import type { Grant } from "./grant.ts";
import type { GrantStore } from "./grant-store.ts";

/** Spends each refresh token once, however many calls find it stale. */
export class Refresher {
  readonly #running = new Map<Grant, Promise<void>>();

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
    await this.grants.ensureSaved(stale.id);
    const next = await renewGrant(connector, stale, challenge, this.fetch);
    if (next === stale) return;
    await this.grants.replace(stale, next);
    const signedOutMeanwhile = this.grants.byId(stale.id) === undefined;
    if (signedOutMeanwhile && next) await revoke(next, this.fetch);
  }
}
