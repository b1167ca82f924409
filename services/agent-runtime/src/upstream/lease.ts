import type { JsonObject } from "../contracts/common.ts";
import { asHushportError, HushportError } from "../contracts/errors.ts";
import { type Message, RpcError } from "../protocol/json-rpc.ts";
import { usesWorkingFolder } from "../secrets/placeholders.ts";
import type { Caller, Client } from "./client.ts";
import { Connection } from "./connection.ts";
import type { Destination } from "./dial.ts";
import { SessionExpired } from "./link.ts";
import { openPeer } from "./open-peer.ts";
import type { UpstreamParts } from "./parts.ts";
import type { Peer } from "./peer.ts";
import { within } from "./within.ts";

const START_MS = 60_000;
const DEFAULT_IDLE_SECONDS = 1_800;
const UNUSED_IDLE_SECONDS = 10;
const MAX_TIMER_MS = 3_600_000;
const MAX_EARLY_MESSAGES = 100;

const troubles = new Set(["auth-required", "auth-rejected", "unreachable", "tls", "not-mcp"]);

/** A connection's life: starting, in use, idle, ended. */
export class Lease {
  readonly clients = new Set<Client>();
  readonly startedAt = Date.now();
  readonly opened: Promise<Connection>;
  connection: Connection | undefined;
  /** False while it has only been asked for its lists. */
  isUsed = false;
  #isRetired = false;
  #peer: Peer | undefined;
  #calls = 0;
  #lastBusy = Date.now();
  #idleTimer: NodeJS.Timeout | undefined;
  #endedBy: HushportError | undefined;

  constructor(
    readonly to: Destination,
    private readonly parts: UpstreamParts,
    private readonly onRetired: (lease: Lease) => void,
    private readonly onEnded: (lease: Lease) => void,
  ) {
    this.opened = this.#open();
    this.opened.catch(() => undefined);
  }

  attach(client: Client): void {
    this.clients.add(client);
    this.#followSubscriptions();
  }

  detach(client: Client): void {
    this.clients.delete(client);
    this.dropUnwantedWatches();
  }

  dropUnwantedWatches(): void {
    const wanted = new Set(this.#wantedUris());
    for (const uri of this.connection?.watches.uris ?? []) if (!wanted.has(uri)) this.connection?.watches.drop(uri);
    this.#lastBusy = Date.now();
  }

  async request(method: string, params: JsonObject | undefined, caller: Caller): Promise<JsonObject> {
    const { id } = this.to.connector;
    this.isUsed = true;
    this.#calls++;
    try {
      const result = await (this.connection ?? (await this.opened)).request(method, params, caller);
      this.parts.health.clear(id);
      return result;
    } catch (error) {
      if (error instanceof SessionExpired) this.retire();
      else if (error instanceof HushportError && troubles.has(error.code))
        this.parts.health.failed(id, error, this.startedAt);
      throw error;
    } finally {
      this.#calls--;
      this.#lastBusy = Date.now();
      if (this.#isRetired && this.#calls === 0) void this.end();
    }
  }

  /** Takes no new calls, and ends with the last open one. */
  retire(): void {
    this.#leavePool();
    if (this.#calls === 0) void this.end();
  }

  #leavePool(): void {
    if (this.#isRetired) return;
    this.#isRetired = true;
    this.connection?.end();
    this.onRetired(this);
  }

  async end(
    reason = new HushportError("cancelled", `The connection to ${this.to.connector.id} was closed.`),
  ): Promise<void> {
    this.#endedBy ??= reason;
    clearTimeout(this.#idleTimer);
    this.#leavePool();
    await this.#peer?.close(reason);
    this.onEnded(this);
  }

  async #open(): Promise<Connection> {
    const { id } = this.to.connector;
    try {
      const connection = await within(START_MS, this.#connect());
      if (!connection) {
        const message = `The server of ${id} did not answer in ${START_MS / 1000} s. Check that it speaks MCP: see \`hushport logs ${id}\`.`;
        throw new HushportError("timeout", message);
      }
      if (this.#endedBy) throw this.#endedBy;
      this.connection = connection;
      this.#lastBusy = Date.now();
      this.#followSubscriptions();
      this.watchIdleness();
      if (this.parts.health.failureOf(id)?.error.code !== "exited") this.parts.health.clear(id);
      this.parts.events.emit("status", id);
      return connection;
    } catch (cause) {
      const listFailure =
        cause instanceof RpcError && `The server of ${id} cannot list its tools: ${cause.message.slice(0, 300)}`;
      const error =
        this.#endedBy ?? (listFailure ? new HushportError("server-error", listFailure) : asHushportError(cause));
      this.#fail(error);
      throw error;
    }
  }

  async #connect(): Promise<Connection> {
    const early: Message[] = [];
    const { peer, greeting } = await openPeer(this.to, this.parts, async (tried) => {
      this.#peer = tried;
      tried.onMessage = (message) => early.length < MAX_EARLY_MESSAGES && early.push(message);
      if (!this.#endedBy) return;
      await tried.close(this.#endedBy);
      throw this.#endedBy;
    });
    const connection = new Connection(this.to, this.parts, peer, greeting, this.clients);
    peer.onClosed = (error) => this.#fail(error);
    peer.onMessage = (message) => connection.receive(message);
    const reading = connection.readLists();
    early.splice(0).forEach(peer.onMessage);
    await reading;
    return connection;
  }

  #fail(error: HushportError): void {
    // An agent's lack of a working folder says nothing of the server.
    const isAgentsOwn = error.code === "no-working-folder" && usesWorkingFolder(this.to.connector);
    if (!this.#endedBy && !isAgentsOwn) this.parts.health.failed(this.to.connector.id, error, this.startedAt);
    void this.end(error);
  }

  #wantedUris(): string[] {
    return [...this.clients].flatMap(({ subscriptions }) => [...(subscriptions.get(this.to.connector.id) ?? [])]);
  }

  #followSubscriptions(): void {
    for (const uri of this.#wantedUris()) this.connection?.watches.follow(uri).catch(() => undefined);
  }

  watchIdleness(): void {
    clearTimeout(this.#idleTimer);
    if (this.#endedBy || !this.connection) return;
    const own = this.parts.connectors.find(this.to.connector.id)?.idleSeconds;
    const isHeld = this.isUsed && own === undefined && [...this.clients].some(({ isListening }) => isListening);
    if (isHeld || this.#calls > 0 || this.#wantedUris().length > 0) this.#lastBusy = Date.now();
    const idleSeconds = Math.min(own ?? DEFAULT_IDLE_SECONDS, this.isUsed ? Infinity : UNUSED_IDLE_SECONDS);
    const left = this.#lastBusy + idleSeconds * 1000 - Date.now();
    if (left <= 0) void this.end();
    else this.#idleTimer = setTimeout(() => this.watchIdleness(), Math.min(left, MAX_TIMER_MS)).unref();
  }
}
