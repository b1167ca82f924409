import type { Connector } from "../connector-contract.ts";
import type { ListKind } from "../protocol/revisions.ts";
import { reviewKey } from "../tools/comparison.ts";
import type { Caller, Client } from "./client.ts";
import { obstacleOf } from "./health.ts";
import type { Listing } from "./listing.ts";
import type { UpstreamParts } from "./parts.ts";
import { type Pool, profileFor } from "./pool.ts";
import { within } from "./within.ts";

/** A little under the five seconds that a listing may take. */
export const LISTING_WAIT_MS = 4_800;
const REREAD_WAIT_MS = 250;
const RETRY_AFTER_FAILURE_MS = 10_000;
const STARTS_AT_ONCE = 16;
const START_TURN_MS = 1_500;

/** What a client is told that each connector offers, without waiting on any one of them for long. */
export class Listings {
  readonly #startTurns: Promise<unknown>[] = [];
  #starts = 0;

  constructor(
    private readonly parts: UpstreamParts,
    private readonly pool: Pool,
  ) {}

  /** The open connection's own, else what was listed to such a client, else what was listed to any. */
  of(connector: Connector, client: Client): Listing | undefined {
    const own = this.pool.held(connector.id, client)?.connection?.lists.current;
    return own ?? this.#remembered(connector, client) ?? this.parts.catalogue.latest(connector);
  }

  isHeld(connector: Connector, client: Client, listing: Listing, tool: string): boolean {
    if (!connector.holdChanges) return false;
    const isOwn = this.pool.held(connector.id, client)?.connection || this.#remembered(connector, client);
    const profile = isOwn ? profileFor(connector, client).key : this.parts.catalogue.latestProfile(connector);
    return profile === undefined || this.parts.review.isHeld(connector, reviewKey(profile, listing), tool);
  }

  async learn(connectors: readonly Connector[], client: Client, kind: ListKind, caller?: Caller): Promise<void> {
    const learning = connectors
      .filter((connector) => !obstacleOf(connector))
      .map((connector) => this.#learn(connector, client, kind, caller));
    await within(LISTING_WAIT_MS, Promise.allSettled(learning));
  }

  #remembered(connector: Connector, client: Client): Listing | undefined {
    return this.parts.catalogue.find(connector, profileFor(connector, client).key);
  }

  async #learn(connector: Connector, client: Client, kind: ListKind, caller: Caller | undefined): Promise<unknown> {
    const lease = this.pool.held(connector.id, client) ?? (await this.pool.join(connector, client, caller));
    const connection = lease?.connection;
    if (connection) return connection.lists.isOld(kind) && within(REREAD_WAIT_MS, connection.reread(kind));
    if (this.#remembered(connector, client)) return;
    if (lease) return within(lease.startedAt + LISTING_WAIT_MS - Date.now(), lease.opened);
    const failure = this.parts.health.failureOf(connector.id);
    if (failure && Date.now() - failure.at < RETRY_AFTER_FAILURE_MS) return;
    const opening = this.#inTurn(async () => {
      if (!this.#remembered(connector, client)) await (await this.pool.lease(connector.id, client, caller)).opened;
    });
    return failure?.error.code === "timeout" ? void opening.catch(() => undefined) : opening;
  }

  /** Hundreds of servers do not start at once, and one that hangs gives up its turn. */
  #inTurn(start: () => Promise<void>): Promise<void> {
    const lane = this.#starts++ % STARTS_AT_ONCE;
    const before = this.#startTurns[lane] ?? Promise.resolve();
    const started = before.then(start);
    this.#startTurns[lane] = before.then(() => within(START_TURN_MS, started)).catch(() => undefined);
    return started;
  }
}
