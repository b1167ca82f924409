import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import type { Agent } from "../../agents/agents-service.ts";
import { type Agreement, agreementOfInitialize } from "../../gateway/envelope.ts";
import { type Gateway, ownerKeyOf } from "../../gateway/gateway.ts";
import type { Session } from "../../gateway/session.ts";
import type { Scope } from "../../gateway/view.ts";
import { HttpLine } from "./http-line.ts";
import type { SessionSettings } from "./session-settings.ts";

const MAX_SESSIONS = 1_000;
const MAX_ENDED = 10_000;
const MAX_CARRIED_LENGTH = 2_048;
const IDLE_MS = 1_800_000;

/** An agent at one URL. */
export interface Visitor {
  readonly agent: Agent;
  readonly scope: Scope;
  readonly endpoint: string;
}

export interface HttpSession {
  readonly session: Session;
  readonly line: HttpLine;
  readonly endpoint: string;
}

const sign = ({ agent, endpoint }: Visitor, text: string): string =>
  createHmac("sha256", agent.identity).update(`${endpoint}\n${text}`).digest("base64url").slice(0, 27);

const signatureOf = (id: string): string => id.slice(id.lastIndexOf(".") + 1);

const isBusy = (session: Session): boolean => session.isListening || session.calls.size > 0 || session.parked.size > 0;

/** A session's id carries what was agreed, signed. So it outlives a restart, and an idle session can be let go. */
export class HttpSessions {
  readonly #open = new Map<string, HttpSession>();
  readonly #ended = new Set<string>();

  constructor(
    private readonly gateway: Gateway,
    private readonly settings: SessionSettings,
  ) {}

  create(visitor: Visitor, agreement: Agreement): HttpSession & { readonly id: string } {
    const agreed = { protocolVersion: agreement.revision, capabilities: agreement.profile.capabilities };
    const carried = Buffer.from(JSON.stringify(agreed)).toString("base64url");
    const text = `${randomBytes(12).toString("base64url")}.${carried.length > MAX_CARRIED_LENGTH ? "" : carried}`;
    const id = `${text}.${sign(visitor, text)}`;
    return { id, ...this.#add(id, visitor, agreement) };
  }

  find(visitor: Visitor, id: string): HttpSession | undefined {
    const found = this.#open.get(id);
    if (!found) return this.#resume(visitor, id);
    const isTheirs = found.session.agent.identity === visitor.agent.identity && found.endpoint === visitor.endpoint;
    return isTheirs && !found.session.isClosed ? found : undefined;
  }

  /** For requests that bring no session. */
  shared(visitor: Visitor, agreement: Agreement): Session {
    const key = `${visitor.agent.name}\n${visitor.endpoint}\n${agreement.revision}\n${agreement.profile.key}`;
    const found = this.#open.get(key)?.session;
    return found && !found.isClosed ? found : this.#add(key, visitor, agreement).session;
  }

  saveSettings(id: string): void {
    const session = this.#open.get(id)?.session;
    if (session) this.settings.save(signatureOf(id), session);
  }

  end(id: string): void {
    this.#letGo(id);
    if (this.#ended.add(signatureOf(id)).size > MAX_ENDED) this.#ended.delete(this.#ended.values().next().value ?? "");
  }

  sweep(): void {
    for (const [id, { session }] of this.#open) {
      if (isBusy(session)) session.lastUsed = Date.now();
      if (session.isClosed || Date.now() - session.lastUsed > IDLE_MS) this.#letGo(id);
    }
  }

  #resume(visitor: Visitor, id: string): HttpSession | undefined {
    const [, text = "", carried, signature = ""] = /^([\w-]+\.([\w-]+))\.([\w-]{27})$/.exec(id) ?? [];
    if (!carried || this.#ended.has(signature)) return undefined;
    if (!timingSafeEqual(Buffer.from(signature), Buffer.from(sign(visitor, text)))) return undefined;
    const resumed = this.#add(
      id,
      visitor,
      agreementOfInitialize(JSON.parse(Buffer.from(carried, "base64url").toString())),
    );
    void this.settings.restore(signature, resumed.session);
    return resumed;
  }

  #add(id: string, { agent, scope, endpoint }: Visitor, agreement: Agreement): HttpSession {
    if (this.#open.size >= MAX_SESSIONS) this.#letOldestGo();
    const line = new HttpLine();
    const session = this.gateway.open({ agent, scope, owner: { key: ownerKeyOf(agent.name) }, line, ...agreement });
    this.#open.set(id, { session, line, endpoint });
    return { session, line, endpoint };
  }

  #letOldestGo(): void {
    const idle = [...this.#open].filter(([, { session }]) => !isBusy(session));
    idle.sort(([, a], [, b]) => a.session.lastUsed - b.session.lastUsed);
    for (const [id] of idle.slice(0, MAX_SESSIONS / 10)) this.#letGo(id);
  }

  #letGo(id: string): void {
    const session = this.#open.get(id)?.session;
    this.#open.delete(id);
    if (session) this.gateway.end(session);
  }
}
