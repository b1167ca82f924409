import {
  type JSONRPCMessage,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import type { Connector } from "../../connector-contract.ts";
import { HushportError, systemCode } from "../../contracts/errors.ts";
import type { Fetch } from "../../network/fetch.ts";
import { type Message, type RequestId, tooLarge } from "../../protocol/json-rpc.ts";
import { idAtEdges, namesMethod } from "../../protocol/lines.ts";
import { isMessage, parseJson } from "../../protocol/parse.ts";
import { fillRequest } from "../../secrets/placeholders.ts";
import { type Link, type LinkEvents, Refused, SessionExpired } from "../link.ts";
import { cancelled } from "../peer.ts";
import { within } from "../within.ts";
import { connectorFetch, type HttpParts } from "./connector-fetch.ts";
import type { Deliver } from "./event-stream.ts";
import { Exchange } from "./exchange.ts";
import { statusFailure, streamEnded } from "./failures.ts";
import { ServerResponse } from "./server-response.ts";

const GOODBYE_WAIT_MS = 500;
const CANCEL_WAIT_MS = 5_000;

function errorInBody(body: unknown): Message["error"] {
  try {
    const value = parseJson(String(body));
    return isMessage(value) ? value.error : undefined;
  } catch {
    return undefined;
  }
}

const requestIdIn = (body: unknown): RequestId | null =>
  namesMethod(String(body)) ? (idAtEdges(String(body)) ?? null) : null;

const deliverTo =
  (events: LinkEvents): Deliver =>
  (json) => {
    try {
      const value = parseJson(json);
      if (!isMessage(value)) return false;
      events.message(value);
      return value.method === undefined;
    } catch (error) {
      if (!(error instanceof HushportError) || namesMethod(json)) return false;
      events.failed(idAtEdges(json) ?? null, error);
      return true;
    }
  };

export function openStreamableLink(connector: Connector, parts: HttpParts, events: LinkEvents): Promise<Link> {
  const exchanges = new Map<RequestId, Exchange>();
  const deliver = deliverTo(events);
  const send = connectorFetch(connector, parts, {
    deliver,
    tooLarge: (body) => events.failed(requestIdIn(body), tooLarge()),
  });
  let handshake: Exchange | undefined;
  const fetch: Fetch = async (url, init) => {
    const id = requestIdIn(init?.body);
    if (id === null) return send(url, init);
    const exchange = exchanges.get(id);
    if (!exchange) throw cancelled();
    exchange.isSent = true;
    const response = await send(url, { ...init, signal: exchange.signal });
    const stream = response instanceof ServerResponse && response.isEventStream ? response : undefined;
    // After a 202, some servers answer on their own stream.
    if (stream || response.status === 202) exchange.answerComesLater();
    // The SDK must see the handshake's headers before its answer is acted on.
    if (exchange !== handshake && response.status === 200) await stream?.readAhead();
    return response;
  };
  const transport = new StreamableHTTPClientTransport(fillRequest(connector).url, { fetch });
  // The SDK parses a modern server's 400 by itself, at any depth.
  transport.onmessage = (message) =>
    "error" in message ? deliver(JSON.stringify(message)) : events.message(message as Message);

  function fail(id: RequestId, error: unknown): void {
    if (error instanceof HushportError) {
      events.failed(id, error);
      return;
    }
    if (!(error instanceof SdkHttpError)) {
      events.failed(
        id,
        systemCode(error)?.startsWith("UND_") ? streamEnded(connector.id) : new Refused(connector.id, 200),
      );
      return;
    }
    const answer = errorInBody(error.data.text);
    // Servers built from the SDK's examples answer 400, not 404, for a session that they have lost.
    const isLost = error.status === 404 || (error.status === 400 && /session/i.test(String(error.data.text)));
    if (isLost && transport.sessionId) events.failed(id, new SessionExpired(connector.id));
    else if (answer) events.message({ jsonrpc: "2.0", id, error: answer });
    else events.failed(id, statusFailure(connector.id, error.status));
  }

  async function tell(message: Message): Promise<void> {
    const exchange = message.method === "notifications/cancelled" ? new Exchange() : undefined;
    exchange?.abortAfter(CANCEL_WAIT_MS);
    await transport.send(message as JSONRPCMessage, { requestSignal: exchange?.signal }).catch(() => undefined);
    exchange?.end();
  }

  const link: Link = {
    send(message, headers) {
      const id = message.method === undefined ? undefined : (message.id ?? undefined);
      if (id === undefined) return tell(message);
      const exchange = new Exchange();
      exchanges.set(id, exchange);
      if (message.method === "initialize") handshake = exchange;
      const onRequestStreamEnd = (): void => {
        exchange.end();
        if (exchanges.has(id)) events.failed(id, streamEnded(connector.id));
      };
      const options = {
        headers,
        onRequestStreamEnd,
        // The SDK gets it only for resuming. It would join it to the transport's signal, which Node 20 never forgets.
        get requestSignal(): AbortSignal | undefined {
          return exchange.isSent ? exchange.signal : undefined;
        },
      };
      return transport.send(message as JSONRPCMessage, options).then(
        () => (exchange.isAnswerToCome ? undefined : onRequestStreamEnd()),
        (error: unknown) => fail(id, error),
      );
    },
    release(id, isAnswered) {
      exchanges.get(id)?.letGo(isAnswered);
      return exchanges.delete(id);
    },
    useRevision: (revision) => transport.setProtocolVersion(revision),
    async close() {
      await within(GOODBYE_WAIT_MS, transport.terminateSession()).catch(() => undefined);
      await transport.close();
    },
  };
  return transport.start().then(() => link);
}

/** The HTTP+SSE transport of revision 2024-11-05. */
export function openSseLink(connector: Connector, parts: HttpParts, events: LinkEvents): Link {
  const send = connectorFetch(connector, parts, {
    deliver: deliverTo(events),
    tooLarge: () => events.closed(tooLarge()),
  });
  // The SDK turns a failure of the stream into text, so the typed one is kept here.
  let streamFailure: HushportError | undefined;
  const fetch: Fetch = async (url, init) => {
    try {
      const response = await send(url, init);
      if (response.status < 400) return response;
      await response.body?.cancel();
      const isLost = init?.method === "POST" && response.status === 404;
      throw isLost ? new SessionExpired(connector.id) : statusFailure(connector.id, response.status);
    } catch (error) {
      if (error instanceof HushportError && init?.method !== "POST") streamFailure = error;
      throw error;
    }
  };
  const transport = new SSEClientTransport(fillRequest(connector).url, { fetch });
  let isOpen = false;
  transport.onerror = (error) => {
    if (isOpen && error instanceof SseError) events.closed(streamEnded(connector.id));
  };
  const started = transport.start().then(
    () => (isOpen = true),
    () => events.closed(streamFailure ?? new Refused(connector.id, 200)),
  );

  return {
    async send(message) {
      if (!(await started)) return;
      await transport.send(message as JSONRPCMessage).catch((error: unknown) => {
        if (message.method === undefined) return;
        events.failed(message.id ?? null, error instanceof HushportError ? error : streamEnded(connector.id));
      });
    },
    release: () => false,
    useRevision: (revision) => transport.setProtocolVersion(revision),
    close: () => transport.close(),
  };
}
