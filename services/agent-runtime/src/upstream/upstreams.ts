import { join } from "node:path";
import type { Connector, ConnectorStatus } from "../connector-contract.ts";
import type { JsonObject } from "../contracts/common.ts";
import { HushportError } from "../contracts/errors.ts";
import type { SignInView } from "../contracts/sign-in.ts";
import { listKinds } from "../protocol/revisions.ts";
import { Catalogue, fingerprintOf } from "./catalogue.ts";
import type { Caller } from "./client.ts";
import { Health, obstacleOf } from "./health.ts";
import { SessionExpired } from "./link.ts";
import { Listings } from "./listings.ts";
import type { UpstreamParts, UpstreamServices } from "./parts.ts";
import { Pool } from "./pool.ts";
import { ProcessRegister } from "./stdio/process-register.ts";

const NAMES_SHOWN = 10;

function leftOutNotice(names: readonly string[] = []): Pick<ConnectorStatus, "message"> {
  if (names.length === 0) return {};
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
  return {
    message: `Left out, as the server's definition is not valid: ${names.slice(0, NAMES_SHOWN).join(", ")}${more}.`,
  };
}

const grantOf = (signIn: SignInView | undefined): string | undefined =>
  signIn?.state === "signed-in" ? `${signIn.issuer} ${signIn.scopes}` : undefined;

/** Every connection to a server, kept in step with the connectors. */
export class Upstreams {
  readonly pool: Pool;
  readonly listings: Listings;
  readonly health: Health;
  readonly #known = new Map<string, Connector>();
  readonly #grants = new Map<string, string | undefined>();
  readonly #leftoversEnded: Promise<void>;

  private constructor(private readonly parts: UpstreamParts) {
    this.health = parts.health;
    this.pool = new Pool(parts);
    this.listings = new Listings(parts, this.pool);
    this.#leftoversEnded = parts.processes.endLeftovers();
    for (const connector of parts.connectors.list()) {
      this.#known.set(connector.id, connector);
      this.#grants.set(connector.id, grantOf(parts.oauth.describe(connector).signIn));
    }
    parts.events.on("connector", (id) => this.#followConnector(id)).on("grant", (id) => this.#followGrant(id));
  }

  static async open(services: UpstreamServices): Promise<Upstreams> {
    const catalogue = await Catalogue.open(join(services.paths.data, "catalogue"));
    const processes = new ProcessRegister(join(services.paths.data, "processes"));
    return new Upstreams({ ...services, catalogue, processes, health: new Health(services.events, services.log) });
  }

  /** A request that the server turned away for want of a session is sent once more; no other ever is. */
  async request(id: string, method: string, params: JsonObject | undefined, caller: Caller): Promise<JsonObject> {
    const lease = this.pool.kept(id, caller.client) ?? (await this.pool.lease(id, caller.client, caller));
    try {
      return await lease.request(method, params, caller);
    } catch (error) {
      if (!(error instanceof SessionExpired)) throw error;
      return (await this.pool.lease(id, caller.client, caller)).request(method, params, caller);
    }
  }

  status(connector: Connector): ConnectorStatus {
    if (!connector.enabled) return { state: "disabled" };
    const leases = this.pool.of(connector.id);
    const failure = this.health.failureOf(connector.id);
    const isNewer = leases.some(({ startedAt }) => startedAt > (failure?.at ?? 0));
    const error = obstacleOf(connector) ?? (isNewer ? undefined : failure?.error);
    if (error) {
      return { state: error.code === "auth-required" ? error.code : "error", code: error.code, message: error.message };
    }
    const state = leases.some(({ connection }) => connection) ? "ready" : leases.length > 0 ? "starting" : "idle";
    return { state, ...leftOutNotice(this.parts.catalogue.latest(connector)?.leftOut) };
  }

  isLegacyOnly(connector: Connector): boolean {
    return (this.parts.catalogue.dialectOf(connector) ?? "modern") !== "modern";
  }

  toolCount(connector: Connector): number | undefined {
    return this.parts.catalogue.latest(connector)?.tools.length;
  }

  saved(): Promise<void> {
    return this.parts.catalogue.saved();
  }

  async close(): Promise<void> {
    await Promise.all([this.pool.close(), this.#leftoversEnded]);
    await this.saved();
  }

  #followConnector(id: string): void {
    const before = this.#known.get(id);
    const after = this.parts.connectors.find(id);
    if (after) this.#known.set(id, after);
    else this.#known.delete(id);
    const isSameServer = before && after && fingerprintOf(before) === fingerprintOf(after);
    if (!isSameServer) this.parts.catalogue.forget(id);
    if (isSameServer && after.enabled) {
      for (const lease of this.pool.of(id)) lease.watchIdleness();
      return;
    }
    this.health.clear(id);
    const what = after ? (after.enabled ? "changed" : "turned off") : "removed";
    const reason = new HushportError(
      "cancelled",
      `The connector ${id} was ${what} during the call, which may have run.`,
    );
    void this.pool.end(({ connector }) => connector.id === id, reason);
  }

  /** A server may list more to a person who has signed in, and a session opened with a token ends with it. */
  #followGrant(id: string): void {
    const connector = this.parts.connectors.find(id);
    if (!connector) return;
    const { signIn } = this.parts.oauth.describe(connector);
    if (!signIn || signIn.state === "signed-in") this.health.clear(id);
    const before = this.#grants.get(id);
    const after = signIn?.issuer && signIn.state !== "signed-in" ? before : grantOf(signIn);
    if (before === after) return;
    this.#grants.set(id, after);
    this.parts.catalogue.markStale(connector);
    for (const lease of this.pool.of(id)) {
      const { connection } = lease;
      if (after === undefined) lease.retire();
      else if (connection)
        void Promise.all(listKinds.map(connection.reread, connection)).then(() => connection.remember());
    }
    this.parts.events.emit("catalogue", id, listKinds);
  }
}
