import { setTimeout as sleep } from "node:timers/promises";
import type { Connector } from "../connector-contract.ts";
import { HushportError } from "../contracts/errors.ts";
import { fingerprintOf } from "./catalogue.ts";
import { type Caller, type Client, type Owner, type Profile, plainProfile } from "./client.ts";
import type { Destination } from "./dial.ts";
import { obstacleOf } from "./health.ts";
import { Lease } from "./lease.ts";
import type { UpstreamParts } from "./parts.ts";

const LONGEST_SILENT_BACK_OFF_MS = 1_000;

const everyone: Owner = { key: "shared" };

export const profileFor = (connector: Connector, client: Client): Profile =>
  connector.shared ? plainProfile : client.profile;

const keyOf = ({ owner, profile, firstEra, place }: Destination): string =>
  [owner.key, profile.key, firstEra, place.key].join("\n");

async function destinationOf(connector: Connector, client: Client, caller: Caller | undefined): Promise<Destination> {
  const profile = profileFor(connector, client);
  if (connector.shared) {
    const firstEra = connector.transport === "http" ? "modern" : "legacy";
    return { connector, owner: everyone, profile, firstEra, place: { key: "", folder: undefined } };
  }
  const place = await client.roots.placeFor(connector, caller);
  return { connector, owner: client.owner, profile, firstEra: client.firstEraFor(connector), place };
}

/** Which connections are open, and whose they are. */
export class Pool {
  readonly #byConnector = new Map<string, Map<string, Lease>>();
  readonly #byClient = new Map<Client, Map<string, Lease>>();
  readonly #alive = new Set<Lease>();
  readonly #gone = new WeakSet<Client>();
  #isClosed = false;

  constructor(private readonly parts: UpstreamParts) {}

  of(id: string): Lease[] {
    return [...(this.#byConnector.get(id)?.values() ?? [])];
  }

  heldBy(client: Client): Lease[] {
    return [...(this.#byClient.get(client)?.values() ?? [])];
  }

  held(id: string, client: Client): Lease | undefined {
    return this.#byClient.get(client)?.get(id);
  }

  /** Joins the connection that is this client's, if one is open. */
  async join(connector: Connector, client: Client, caller: Caller | undefined): Promise<Lease | undefined> {
    const owner = connector.shared ? everyone : client.owner;
    if (!this.of(connector.id).some(({ to }) => to.owner.key === owner.key)) return undefined;
    const key = keyOf(await destinationOf(connector, client, caller));
    const lease = this.#byConnector.get(connector.id)?.get(key);
    return lease && this.#hold(lease, client);
  }

  /** A client keeps a connection that it has used, even when its roots change. */
  kept(id: string, client: Client): Lease | undefined {
    const held = this.held(id, client);
    return held?.isUsed && !client.roots.varyByCall ? held : undefined;
  }

  async lease(id: string, client: Client, caller: Caller | undefined): Promise<Lease> {
    const kept = this.kept(id, client);
    if (kept) return kept;
    const to = await destinationOf(this.#usable(id), client, caller);
    if (!this.#byConnector.get(id)?.has(keyOf(to))) await this.#backOff(id);
    if (fingerprintOf(this.#usable(id)) !== fingerprintOf(to.connector)) return this.lease(id, client, caller);
    if (this.#gone.has(client) || this.#isClosed) throw new HushportError("cancelled", "The session has ended.");
    return this.#hold(this.#byConnector.get(id)?.get(keyOf(to)) ?? this.#start(to), client);
  }

  release(client: Client): void {
    for (const lease of this.heldBy(client)) lease.detach(client);
    this.#byClient.delete(client);
    this.#gone.add(client);
  }

  async end(matches: (to: Destination) => boolean, reason?: HushportError): Promise<void> {
    await Promise.all([...this.#alive].filter(({ to }) => matches(to)).map((lease) => lease.end(reason)));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.end(
      () => true,
      new HushportError("runtime-unavailable", "Hushport is stopping. The call may have run."),
    );
  }

  #usable(id: string): Connector {
    const connector = this.parts.connectors.get(id);
    const obstacle = obstacleOf(connector);
    if (obstacle) throw obstacle;
    return connector;
  }

  async #backOff(id: string): Promise<void> {
    const left = this.parts.health.backOffLeft(id);
    const error = this.parts.health.failureOf(id)?.error;
    if (left <= 0 || !error) return;
    if (left <= LONGEST_SILENT_BACK_OFF_MS) return sleep(left);
    throw new HushportError(
      error.code,
      `${id} keeps failing; it can be started again in ${Math.ceil(left / 1000)} s. ${error.message}`,
    );
  }

  #start(to: Destination): Lease {
    const { id } = to.connector;
    const leases = this.#byConnector.get(id) ?? new Map<string, Lease>();
    const onRetired = (retired: Lease): void => {
      leases.delete(keyOf(to));
      if (leases.size === 0) this.#byConnector.delete(id);
      for (const client of retired.clients) this.#byClient.get(client)?.delete(id);
      this.parts.events.emit("status", id);
    };
    const lease = new Lease(to, this.parts, onRetired, (ended) => this.#alive.delete(ended));
    this.#byConnector.set(id, leases.set(keyOf(to), lease));
    this.#alive.add(lease);
    this.parts.events.emit("status", id);
    return lease;
  }

  #hold(lease: Lease, client: Client): Lease {
    const { id } = lease.to.connector;
    const held = this.held(id, client);
    if (held === lease || this.#gone.has(client)) return lease;
    held?.detach(client);
    this.#byClient.set(client, (this.#byClient.get(client) ?? new Map<string, Lease>()).set(id, lease));
    lease.attach(client);
    return lease;
  }
}
