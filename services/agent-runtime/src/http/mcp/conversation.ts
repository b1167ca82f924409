import type { Agent } from "../../agents/agents-service.ts";
import type { Reply } from "../../gateway/call.ts";
import { type Agreement, agreementOfEnvelope, agreementOfInitialize, isModern } from "../../gateway/envelope.ts";
import { isRequest, routeOther, routeRequest } from "../../gateway/router.ts";
import type { Session } from "../../gateway/session.ts";
import type { Scope } from "../../gateway/view.ts";
import { errorResponse, type Message, objectOr, RpcError, rpcCodes } from "../../protocol/json-rpc.ts";
import { isMessage } from "../../protocol/parse.ts";
import { listKinds } from "../../protocol/revisions.ts";
import type { Runtime } from "../../runtime.ts";
import type { Owner } from "../../upstream/client.ts";
import { notAMessage, routeBatch } from "./messages.ts";

const MAX_MODERN_PROFILES = 50;

export interface Channel {
  send(message: Message): void;
  sendBatch(messages: readonly Message[]): void;
  close(): void;
}

/** One two-way channel to an agent, as the bridge and the older HTTP+SSE are. It may speak both eras. */
export class Conversation {
  readonly #modern = new Map<string, Session>();
  readonly #reply: Reply;
  #legacy: Session | undefined;
  #isReplacing = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly who: { readonly agent: Agent; readonly scope: Scope; readonly owner: Owner },
    private readonly channel: Channel,
  ) {
    this.#reply = {
      send: (message) => channel.send(message),
      finish: (response) => response && channel.send(response),
    };
  }

  receive(body: unknown): void {
    try {
      if (isMessage(body)) this.#receiveMessage(body);
      else if (!Array.isArray(body) || body.length === 0) throw notAMessage();
      else
        routeBatch(
          this.#legacySession(),
          body,
          this.#reply,
          (answers) => answers.length > 0 && this.channel.sendBatch(answers),
        );
    } catch (error) {
      const { id } = objectOr(body);
      this.channel.send(errorResponse(typeof id === "string" || typeof id === "number" ? id : null, error));
    }
  }

  /** After a restart of the runtime, any list may have changed. */
  announceLists(): void {
    for (const session of this.#sessions) session.notices.listsChanged(listKinds);
  }

  end(): void {
    for (const session of this.#sessions) this.runtime.gateway.end(session);
  }

  get #sessions(): Session[] {
    return [...(this.#legacy ? [this.#legacy] : []), ...this.#modern.values()];
  }

  #receiveMessage(message: Message): void {
    if (!isRequest(message)) for (const session of this.#sessions) routeOther(session, message);
    else if (isModern(message)) routeRequest(this.#modernSession(agreementOfEnvelope(message)), message, this.#reply);
    else {
      if (message.method === "initialize") this.#replaceLegacy(agreementOfInitialize(message.params));
      routeRequest(this.#legacySession(), message, this.#reply);
    }
  }

  #replaceLegacy(agreement: Agreement): void {
    this.#isReplacing = true;
    if (this.#legacy) this.runtime.gateway.end(this.#legacy);
    this.#isReplacing = false;
    this.#legacy = this.#open(agreement);
  }

  #legacySession(): Session {
    this.#legacy ??= this.#open(agreementOfInitialize());
    return this.#unlessClosed(this.#legacy);
  }

  #modernSession(agreement: Agreement): Session {
    const known = this.#modern.get(agreement.profile.key);
    if (known) return this.#unlessClosed(known);
    if (this.#modern.size >= MAX_MODERN_PROFILES) {
      throw new RpcError(
        rpcCodes.invalidParams,
        `One client may use at most ${MAX_MODERN_PROFILES} sets of capabilities`,
      );
    }
    const session = this.#open(agreement);
    this.#modern.set(agreement.profile.key, session);
    return session;
  }

  #unlessClosed(session: Session): Session {
    if (session.isClosed) throw new RpcError(rpcCodes.internal, "The session has ended.");
    return session;
  }

  #open(agreement: Agreement): Session {
    const agent = this.runtime.agents.find(this.who.agent.name);
    if (agent?.identity !== this.who.agent.identity) {
      setImmediate(() => this.channel.close());
      throw new RpcError(rpcCodes.internal, "This agent was revoked.");
    }
    const line = { isOpen: true, send: this.#reply.send, close: () => this.#isReplacing || this.channel.close() };
    return this.runtime.gateway.open({ ...this.who, agent, line, ...agreement });
  }
}
