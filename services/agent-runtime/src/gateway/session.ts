import type { Agent } from "../agents/agents-service.ts";
import type { JsonObject } from "../contracts/common.ts";
import { InFlight } from "../protocol/in-flight.ts";
import { errorResponse, type Message, methodNotFound, RpcError, rpcCodes } from "../protocol/json-rpc.ts";
import {
  capabilityFor,
  type Era,
  hushportInfo,
  listChanged,
  listKinds,
  logLevels,
  MODERN_REVISION,
} from "../protocol/revisions.ts";
import type { Client, Owner, Profile } from "../upstream/client.ts";
import { AgentRoots } from "./agent-roots.ts";
import { Asks } from "./asks.ts";
import type { Call, Outlet } from "./call.ts";
import { type Listener, Notices } from "./notices.ts";
import type { ParkedCall } from "./parked-call.ts";
import type { GatewayParts } from "./parts.ts";
import { withoutEnvelope } from "./revision-fit.ts";
import { type Scope, View } from "./view.ts";

/** A session's way to its agent outside any request. */
export interface Line extends Outlet {
  readonly isOpen: boolean;
  close(): void;
}

export interface SessionTerms {
  readonly agent: Agent;
  readonly scope: Scope;
  readonly owner: Owner;
  readonly revision: string;
  readonly profile: Profile;
  readonly line: Line;
}

/** One agent at one endpoint: an older client's session, or all modern requests with the same capabilities. */
export class Session implements Client {
  agent: Agent;
  readonly scope: Scope;
  readonly owner: Owner;
  readonly revision: string;
  readonly profile: Profile;
  readonly line: Line;
  readonly era: Era;
  readonly view: View;
  readonly calls = new InFlight<Call>();
  readonly parked = new Map<string, ParkedCall>();
  readonly taskOwners = new Map<unknown, Set<string>>();
  readonly notices = new Notices();
  readonly asks = new Asks();
  readonly roots = new AgentRoots(this);
  /** An older session's one listener. */
  readonly listener: Listener;
  logLevel: string | undefined;
  isClosed = false;
  lastUsed = Date.now();

  constructor(
    readonly parts: GatewayParts,
    terms: SessionTerms,
  ) {
    this.agent = terms.agent;
    this.scope = terms.scope;
    this.owner = terms.owner;
    this.revision = terms.revision;
    this.profile = terms.profile;
    this.line = terms.line;
    this.era = terms.revision === MODERN_REVISION ? "modern" : "legacy";
    this.view = new View(parts, terms.scope, this);
    this.listener = { outlet: terms.line, kinds: listKinds, resources: new Map() };
    if (this.era === "legacy") this.notices.listeners.add(this.listener);
  }

  get isListening(): boolean {
    return this.line.isOpen || (this.era === "modern" && this.notices.listeners.size > 0);
  }

  get subscriptions(): ReadonlyMap<string, ReadonlySet<string>> {
    return this.notices.subscriptions;
  }

  get canBeAsked(): boolean {
    const { elicitation, sampling, roots } = this.profile.capabilities;
    return Boolean(elicitation ?? sampling ?? roots);
  }

  get serverInfo(): JsonObject {
    const connector = this.scope.only ? this.parts.connectors.find(this.scope.only) : undefined;
    return (connector && this.view.listingOf(connector)?.serverInfo) ?? hushportInfo;
  }

  firstEraFor(): Era {
    return this.era;
  }

  requireCapabilityFor(method: string): void {
    const needed = capabilityFor.get(method);
    if (needed ? !this.profile.capabilities[needed] : this.era === "modern") throw methodNotFound();
  }

  async ask(method: string, params: JsonObject | undefined, signal?: AbortSignal, call?: Call): Promise<JsonObject> {
    this.requireCapabilityFor(method);
    if (this.era === "modern" || this.notices.isGreeting) {
      throw new RpcError(rpcCodes.internal, "This agent can be asked only during one of its calls");
    }
    const outlet = { send: (message: Message) => (call && !call.isOver ? call.reply : this.line).send(message) };
    // With several calls open, the one that carries the question need not be its cause.
    return this.asks.send(outlet, method, params, signal, this.calls.size === 1 ? call : undefined);
  }

  /** An older agent gets every log message until it sets a level; a modern one, none. */
  wants({ method, params }: Message, logLevel: string | undefined): boolean {
    if (method !== "notifications/message") return true;
    if (logLevel === undefined) return this.era === "legacy";
    return logLevels.indexOf(params?.level) >= logLevels.indexOf(logLevel);
  }

  notify(connectorId: string, message: Message): void {
    const kind = listKinds.find((each) => listChanged(each) === message.method);
    if (kind) {
      this.notices.listsChanged([kind]);
      return;
    }
    if (message.method === "notifications/resources/updated") {
      const params = message.params && withoutEnvelope(message.params);
      if (this.view.wholeConnector(connectorId)) this.notices.resourceUpdated(connectorId, { ...message, params });
      return;
    }
    const connector = this.parts.connectors.find(connectorId);
    const isHeard = this.era === "legacy" && !this.notices.isGreeting && connector && this.view.covers(connector);
    if (isHeard && this.wants(message, this.logLevel)) this.line.send(message);
  }

  /** After a change of rights. */
  cancelForbiddenCalls(): void {
    const refusal = new RpcError(rpcCodes.invalidParams, "This agent may no longer use that. The call may have run.");
    for (const call of this.calls) if (call.isAllowed?.() === false) call.cancel(errorResponse(call.id, refusal));
    for (const parked of this.parked.values()) if (parked.isAllowed?.() === false) parked.cancel();
  }

  close(reason: string): void {
    this.isClosed = true;
    for (const call of this.calls) call.cancel(errorResponse(call.id, new RpcError(rpcCodes.internal, reason)));
    for (const parked of this.parked.values()) parked.cancel();
    this.asks.withdraw();
    this.notices.listeners.clear();
    this.parts.upstreams.pool.release(this);
    this.line.close();
  }
}
