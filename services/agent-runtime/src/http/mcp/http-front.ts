import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { mayReach } from "../../agents/access.ts";
import type { Agent } from "../../agents/agents-service.ts";
import { agreementOfInitialize, isModern, unsupportedRevision } from "../../gateway/envelope.ts";
import { isRequest, type Request, routeOther, routeRequest } from "../../gateway/router.ts";
import type { Session } from "../../gateway/session.ts";
import { InFlight } from "../../protocol/in-flight.ts";
import { type Message, type RequestId, tooLarge } from "../../protocol/json-rpc.ts";
import { isMessage, parseJson } from "../../protocol/parse.ts";
import { legacyRevisions, MODERN_REVISION } from "../../protocol/revisions.ts";
import type { Runtime } from "../../runtime.ts";
import { encodeBatch } from "./encode.ts";
import { type Address, addressOf, agreementOfModernRequest, readBody } from "./http-checks.ts";
import { HttpReply, sendJson } from "./http-reply.ts";
import { HttpSessions, type Visitor } from "./http-sessions.ts";
import { notAMessage, routeBatch } from "./messages.ts";
import { noSuchEndpoint, noSuchSession, Refusal, refuse, unauthorized } from "./refusals.ts";
import { SessionSettings, settingMethods } from "./session-settings.ts";
import { SseSessions } from "./sse-sessions.ts";

const SWEEP_MS = 10_000;

/** Streamable HTTP in both eras, as a thin front to the router. */
export class HttpFront {
  readonly #sessions: HttpSessions;
  readonly #sse: SseSessions;
  readonly #replies = new InFlight<HttpReply>();
  readonly #lastProofs = new WeakMap<object, { readonly authorization: string; readonly agent: Agent }>();
  readonly #sweeper: NodeJS.Timeout;

  constructor(private readonly runtime: Runtime) {
    this.#sessions = new HttpSessions(
      runtime.gateway,
      new SessionSettings(join(runtime.paths.data, "subscriptions.json")),
    );
    this.#sse = new SseSessions(runtime);
    this.#sweeper = setInterval(() => {
      for (const reply of this.#replies) reply.keepAlive();
      this.#sessions.sweep();
    }, SWEEP_MS).unref();
  }

  serve(request: IncomingMessage, response: ServerResponse): void {
    try {
      const visitor = this.#identify(request);
      if (request.method === "POST") this.#post(visitor, request, response);
      else if (request.method === "GET") this.#get(visitor, request, response);
      else if (request.method === "DELETE" && request.headers["mcp-session-id"])
        this.#delete(visitor, request, response);
      else throw new Refusal(405, "Method not allowed", { allow: "POST" });
    } catch (error) {
      refuse(response, error);
    }
  }

  close(): void {
    clearInterval(this.#sweeper);
  }

  /** A connection that repeats its token is spared the hash, for as long as its agent stays as it was. */
  #authenticate({ headers: { authorization = "" }, socket }: IncomingMessage): Agent {
    const { agents } = this.runtime;
    const last = this.#lastProofs.get(socket);
    if (last?.authorization === authorization && agents.find(last.agent.name) === last.agent) return last.agent;
    const agent = /^bearer /i.test(authorization) && agents.authenticate(authorization.slice(7).trimStart());
    if (!agent) throw unauthorized();
    this.#lastProofs.set(socket, { authorization, agent });
    return agent;
  }

  #identify(request: IncomingMessage): Visitor & Address {
    const { headers, url = "" } = request;
    const agent = this.#authenticate(request);
    const address = addressOf(url);
    if (!address) throw noSuchEndpoint();
    const { scope, endpoint, sseSession } = address;
    const connector = scope.only && this.runtime.connectors.find(scope.only);
    const isInSession = headers["mcp-session-id"] !== undefined || sseSession !== undefined;
    if (scope.only && !isInSession && !(connector && mayReach(agent, connector))) throw noSuchEndpoint();
    return { agent, scope, endpoint, sseSession };
  }

  #post(visitor: Visitor & Address, request: IncomingMessage, response: ServerResponse): void {
    if (!/^application\/json/i.test(request.headers["content-type"] ?? "")) {
      throw new Refusal(415, "The body must be sent as application/json.");
    }
    readBody(request, (text) => {
      let id: RequestId | null | undefined;
      try {
        if (text === undefined) throw tooLarge();
        // The agent's rights may have changed while the body came.
        const current =
          this.runtime.agents.find(visitor.agent.name) === visitor.agent ? visitor : this.#identify(request);
        const body = parseJson(text);
        const message = isMessage(body) ? body : undefined;
        id = message?.id;
        if (current.sseSession !== undefined) this.#postToSse(current, current.sseSession, body, response);
        else if (message) this.#postMessage(current, message, request, response);
        else if (Array.isArray(body) && body.length > 0) this.#postBatch(current, body, request, response);
        else throw notAMessage();
      } catch (error) {
        refuse(response, error, id);
      }
    });
  }

  #postMessage(visitor: Visitor, message: Message, request: IncomingMessage, response: ServerResponse): void {
    const { headers } = request;
    if (!isRequest(message)) {
      if (headers["mcp-session-id"] !== undefined) routeOther(this.#legacySession(visitor, request), message);
      response.writeHead(202).end();
    } else if (isModern(message) || headers["mcp-protocol-version"] === MODERN_REVISION) {
      const session = this.#sessions.shared(visitor, agreementOfModernRequest(message, headers));
      this.#route(session, message, new HttpReply(response, headers), response);
    } else if (message.method === "initialize") {
      const { id, session } = this.#sessions.create(visitor, agreementOfInitialize(message.params));
      this.#route(session, message, new HttpReply(response, undefined, { "mcp-session-id": id }), response);
    } else {
      if (settingMethods.has(message.method))
        response.on("finish", () => this.#sessions.saveSettings(String(headers["mcp-session-id"])));
      this.#route(this.#legacySession(visitor, request), message, new HttpReply(response), response);
    }
  }

  #postBatch(visitor: Visitor, batch: unknown[], request: IncomingMessage, response: ServerResponse): void {
    const reply = new HttpReply(response);
    const cancel = routeBatch(this.#legacySession(visitor, request), batch, reply, (answers) => {
      if (!response.headersSent && answers.length === 0) response.writeHead(202).end();
      else if (!response.headersSent) sendJson(response, 200, encodeBatch(answers));
      else {
        for (const answer of answers) reply.send(answer);
        reply.finish();
      }
    });
    this.#track(reply, response, cancel);
  }

  #postToSse(visitor: Visitor, id: string, body: unknown, response: ServerResponse): void {
    const conversation = this.#sse.find(visitor, id);
    if (!conversation) throw noSuchSession();
    conversation.receive(body);
    response.writeHead(202).end();
  }

  #get(visitor: Visitor, { headers }: IncomingMessage, response: ServerResponse): void {
    const id = headers["mcp-session-id"];
    const isOlderTransport = id === undefined && !(String(headers["mcp-protocol-version"] ?? "") >= MODERN_REVISION);
    if (!headers.accept?.includes("text/event-stream") || (id === undefined && !isOlderTransport)) {
      throw new Refusal(405, "Method not allowed", { allow: "POST" });
    }
    const stream = new HttpReply(response);
    if (id === undefined) {
      this.#track(stream, response, this.#sse.open(visitor, stream));
      return;
    }
    const line = this.#sessions.find(visitor, String(id))?.line;
    if (!line) throw noSuchSession();
    stream.write(":\n\n");
    line.attach(stream);
    this.#track(stream, response, () => line.detach(stream));
  }

  #delete(visitor: Visitor, request: IncomingMessage, response: ServerResponse): void {
    this.#legacySession(visitor, request);
    this.#sessions.end(String(request.headers["mcp-session-id"]));
    response.writeHead(200).end();
  }

  #legacySession(visitor: Visitor, { headers }: IncomingMessage): Session {
    const { "mcp-session-id": id, "mcp-protocol-version": revision = "2025-03-26" } = headers;
    if (!legacyRevisions.includes(String(revision))) throw unsupportedRevision(revision);
    if (id === undefined) return this.#sessions.shared(visitor, agreementOfInitialize({ protocolVersion: revision }));
    const session = this.#sessions.find(visitor, String(id))?.session;
    if (!session) throw noSuchSession();
    return session;
  }

  #route(session: Session, request: Request, reply: HttpReply, response: ServerResponse): void {
    const call = routeRequest(session, request, reply);
    this.#track(reply, response, () => call.cancel());
  }

  #track(reply: HttpReply, response: ServerResponse, onClose: () => void): void {
    const ticket = this.#replies.add(reply);
    response.on("close", () => {
      this.#replies.take(ticket);
      onClose();
    });
  }
}
