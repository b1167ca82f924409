import type { JsonObject } from "../contracts/common.ts";
import { asHushportError } from "../contracts/errors.ts";
import { type Message, notification, objectOr, RpcError } from "../protocol/json-rpc.ts";
import { encodeHeaderValue, mirroredArguments } from "../protocol/param-headers.ts";
import { type ListKind, listChanged, listKinds } from "../protocol/revisions.ts";
import { reviewKey } from "../tools/comparison.ts";
import type { Caller, Client } from "./client.ts";
import type { Destination } from "./dial.ts";
import { type Greeting, withEnvelope } from "./handshake.ts";
import { withInputRounds } from "./input-rounds.ts";
import { changedKinds, type Listing, offersList, startingListing, toolNamed } from "./listing.ts";
import { LiveListing } from "./live-listing.ts";
import type { UpstreamParts } from "./parts.ts";
import type { Peer } from "./peer.ts";
import { recipientOf, ServerRequests } from "./server-requests.ts";
import { Watches } from "./watches.ts";
import { within } from "./within.ts";

const OTHER_LISTS_WAIT_MS = 1_000;

/** One open conversation with a server, in whichever era, and the sessions that use it. */
export class Connection {
  readonly lists: LiveListing;
  readonly watches: Watches;
  readonly #requests: ServerRequests;
  readonly #announced = new Set<ListKind>();
  readonly #unread = new Set<ListKind>();
  #isListed = false;
  #logLevel: string | undefined;

  constructor(
    private readonly to: Destination,
    private readonly parts: UpstreamParts,
    private readonly peer: Peer,
    greeting: Greeting,
    private readonly clients: ReadonlySet<Client>,
  ) {
    const { connector, profile } = to;
    const source = {
      id: connector.id,
      checksParamHeaders: this.#usesParamHeaders,
      request: (method: string, params: JsonObject | undefined) => this.#send(method, params, undefined),
    };
    const inspect = async ({ tools }: Partial<Listing>): Promise<void> => {
      if (tools) await parts.review.observe(connector.id, reviewKey(profile.key, this.lists.current), tools);
    };
    const first = startingListing(greeting, parts.catalogue.find(connector, profile.key));
    this.lists = new LiveListing(first, source, inspect, (before, kind) => this.#onRead(before, kind));
    this.watches = new Watches(peer, profile.capabilities);
    this.#requests = new ServerRequests(to, clients);
  }

  async readLists(): Promise<void> {
    const kinds = listKinds.filter((kind) => offersList(this.lists.current, kind));
    const announced = kinds.filter((kind) => this.lists.announces(kind)).map((kind) => [`${kind}ListChanged`, true]);
    const readAll = (): void => kinds.forEach(this.reread, this);
    const listens = this.peer.era === "modern" && announced.length > 0;
    for (const kind of kinds) this.#unread.add(kind);
    const others = kinds.filter((kind) => kind !== "tools").map(this.reread, this);
    await Promise.all([
      this.lists.read("tools"),
      within(OTHER_LISTS_WAIT_MS, Promise.all(others)),
      listens && this.watches.listen(Object.fromEntries(announced), readAll),
    ]);
    this.#isListed = true;
    this.remember();
  }

  /** Never fails: the last good list stays. */
  async reread(kind: ListKind): Promise<void> {
    await this.lists.read(kind).catch((error: unknown) => {
      const reason = error instanceof RpcError ? error.message : asHushportError(error).message;
      if (!this.peer.isClosed) this.parts.log.write(this.to.connector.id, `Hushport: cannot list ${kind}: ${reason}`);
    });
  }

  /** Makes this connection's lists the ones that agents with no connection see. */
  remember(): void {
    const { connector, profile } = this.to;
    const { catalogue, events } = this.parts;
    const before = catalogue.find(connector, profile.key) ?? catalogue.latest(connector);
    this.lists.current = catalogue.store(connector, profile.key, this.lists.current);
    const kinds = changedKinds(before, this.lists.current);
    if (kinds.length > 0) events.emit("catalogue", connector.id, kinds, before && profile.key);
  }

  request(method: string, params: JsonObject | undefined, caller: Caller): Promise<JsonObject> {
    if (this.peer.era === "legacy") {
      const { takingRoots } = this.#requests;
      if (takingRoots) return takingRoots.then(() => this.request(method, params, caller));
      if (caller.logLevel === undefined || caller.logLevel === this.#logLevel)
        return this.#send(method, params, caller);
      return this.setLogLevel(caller.logLevel).then(() => this.#send(method, params, caller));
    }
    if (caller.client.era === "modern") return this.#send(method, params, caller);
    return withInputRounds(caller, params, (next) => this.#send(method, next, caller));
  }

  async setLogLevel(level: string): Promise<void> {
    this.#logLevel = level;
    if (this.peer.era === "modern" || this.to.connector.shared || !this.lists.current.capabilities.logging) return;
    // With several sessions the server sends everything, and each session filters.
    const asked = this.peer.request("logging/setLevel", { level: this.clients.size > 1 ? "debug" : level });
    await within(OTHER_LISTS_WAIT_MS, asked).catch(() => undefined);
  }

  tell(message: Message): void {
    if (this.peer.era === "legacy" && !this.to.connector.shared) void this.peer.tell(message);
  }

  receive(message: Message): void {
    const { id, method = "", params } = message;
    const connectorId = this.to.connector.id;
    const kind = listKinds.find((each) => listChanged(each) === method);
    if (id !== undefined && id !== null) void this.#requests.answer(this.peer, id, method, params);
    else if (kind) {
      this.#announced.add(kind);
      void this.reread(kind);
    } else if (method === "notifications/cancelled") this.#requests.withdraw(params?.requestId);
    else if (method === "notifications/subscriptions/acknowledged") this.watches.acknowledge(params);
    else if (method === "notifications/resources/updated")
      for (const client of this.clients) client.notify(connectorId, message);
    else this.#pass(message);
  }

  /** The sessions fall back to the catalogue. */
  end(): void {
    this.#requests.withdrawAll();
    const remembered = this.parts.catalogue.find(this.to.connector, this.to.profile.key);
    if (remembered) this.#announce(changedKinds(this.lists.current, remembered));
  }

  get #usesParamHeaders(): boolean {
    return this.peer.era === "modern" && this.to.connector.transport === "http";
  }

  #send(method: string, params: JsonObject | undefined, caller: Caller | undefined): Promise<JsonObject> {
    if (this.peer.era === "legacy") return this.peer.request(method, params, { caller });
    const { capabilities } = caller?.client.profile ?? this.to.profile;
    const logLevel = caller?.logLevel ?? (caller?.client.era === "legacy" ? "debug" : undefined);
    const tool = this.#usesParamHeaders && method === "tools/call" && toolNamed(this.lists.current, params?.name);
    const mirrored = tool ? mirroredArguments(tool, params?.arguments) : [];
    const headers = Object.fromEntries(mirrored.map(([name, value]) => [name, encodeHeaderValue(String(value))]));
    return this.peer.request(method, withEnvelope(params, capabilities, logLevel), { caller, headers });
  }

  #pass(message: Message): void {
    const { id, shared } = this.to.connector;
    const recipient = shared ? undefined : recipientOf(this.peer.callers, this.clients);
    if (recipient && "client" in recipient) recipient.notify(message);
    else if (recipient) recipient.notify(id, message);
    else if (message.method === "notifications/message")
      this.parts.log.write(id, JSON.stringify(objectOr(message.params)));
  }

  #onRead(before: Listing, kind: ListKind): void {
    const isFirstRead = this.#unread.delete(kind);
    const wasAnnounced = this.#announced.delete(kind);
    if (!this.#isListed) return;
    const isChanged = changedKinds(before, this.lists.current).length > 0;
    if (!isChanged) this.lists.current = { ...before, leftOut: this.lists.current.leftOut };
    const { shared, transport } = this.to.connector;
    // What one agent's own process comes to list is that agent's state, which a new process would not have.
    if (isChanged && (isFirstRead || shared || transport === "http")) this.remember();
    if (isChanged || wasAnnounced) this.#announce([kind]);
  }

  #announce(kinds: readonly ListKind[]): void {
    for (const client of this.clients) {
      for (const kind of kinds) client.notify(this.to.connector.id, notification(listChanged(kind)));
    }
  }
}
