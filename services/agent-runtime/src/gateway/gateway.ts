import type { Connector } from "../connector-contract.ts";
import { type ListKind, listKinds } from "../protocol/revisions.ts";
import { fingerprintOf } from "../upstream/catalogue.ts";
import { digestOf } from "../upstream/client.ts";
import { profileFor } from "../upstream/pool.ts";
import type { GatewayParts } from "./parts.ts";
import { Session, type SessionTerms } from "./session.ts";

export const ownerKeyOf = (agentName: string): string => `agent ${agentName}`;

function whatAgentsSee(connector: Connector | undefined): string {
  if (!connector?.enabled) return "";
  const { allowTools, denyTools, holdChanges, project, needs } = connector;
  return digestOf([fingerprintOf(connector), allowTools, denyTools, holdChanges, project, needs]);
}

/** The open sessions, kept in step with connectors and agents. */
export class Gateway {
  readonly #sessions = new Set<Session>();
  readonly #connectors: Map<string, Connector>;

  constructor(private readonly parts: GatewayParts) {
    this.#connectors = new Map(parts.connectors.list().map((connector) => [connector.id, connector]));
    parts.events
      .on("connector", (id) => this.#followConnector(id))
      .on("agent", (name) => this.#followAgent(name))
      .on("catalogue", (id, kinds, profile) => this.#announce(id, kinds, profile))
      .on("review", (id) => parts.connectors.find(id)?.holdChanges && this.#announce(id, ["tools"]));
  }

  open(terms: SessionTerms): Session {
    const session = new Session(this.parts, terms);
    this.#sessions.add(session);
    return session;
  }

  end(session: Session, reason = "The session has ended."): void {
    if (this.#sessions.delete(session)) session.close(reason);
  }

  close(): void {
    for (const session of this.#sessions) this.end(session, "Hushport is stopping. The call may have run.");
  }

  #announce(id: string, kinds: readonly ListKind[], profile?: string): void {
    const connector = this.parts.connectors.find(id);
    if (!connector) return;
    for (const session of this.#sessions) {
      const hasOwnList = profile !== undefined && this.parts.upstreams.pool.held(id, session)?.connection;
      const isOfProfile = profile === undefined || profileFor(connector, session).key === profile;
      if (isOfProfile && !hasOwnList && session.view.covers(connector)) session.notices.listsChanged(kinds);
    }
  }

  #followConnector(id: string): void {
    const before = this.#connectors.get(id);
    const after = this.parts.connectors.find(id);
    if (after) this.#connectors.set(id, after);
    else this.#connectors.delete(id);
    if (whatAgentsSee(before) === whatAgentsSee(after)) return;
    for (const session of this.#sessions) {
      if (![before, after].some((connector) => connector && session.view.covers(connector))) continue;
      session.cancelForbiddenCalls();
      session.notices.listsChanged(listKinds);
    }
  }

  #followAgent(name: string): void {
    const agent = this.parts.agents.find(name);
    if (!agent) void this.parts.upstreams.pool.end(({ owner }) => owner.key === ownerKeyOf(name));
    for (const session of this.#sessions) {
      if (session.agent.name !== name || session.agent === agent) continue;
      if (agent?.identity !== session.agent.identity) {
        this.end(session, "This agent was revoked.");
        continue;
      }
      session.agent = agent;
      session.cancelForbiddenCalls();
      session.notices.listsChanged(listKinds);
    }
  }
}
