import {
  type JSONRPCMessage,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import type { Connector } from "../../connector-contract.ts";
import { HushportError, systemCode } from "../../contracts/errors.ts";
import { limits } from "../../contracts/limits.ts";
import type { Fetch } from "../../network/fetch.ts";
import { type Message, type RequestId, tooDeep, tooLarge } from "../../protocol/json-rpc.ts";
import { idAtEdges } from "../../protocol/lines.ts";
import { isMessage, parseJson } from "../../protocol/parse.ts";
import { fillRequest } from "../../secrets/placeholders.ts";
import { type Link, type LinkEvents, Refused, SessionExpired } from "../link.ts";
import { within } from "../within.ts";
import { connectorFetch, type HttpParts } from "./connector-fetch.ts";
import { Exchange } from "./exchange.ts";
import { statusFailure, streamEnded } from "./failures.ts";
import { isEventStream } from "./server-response.ts";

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

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(levels - 1, child));
}

/** The SDK parses at any depth, and one such tool would make the list of every connector unsendable. */
function deliver(message: Message, events: LinkEvents): void {
  if (!isDeeperThan(limits.messageDepth, message)) events.message(message);
  else if (message.method === undefined) events.failed(message.id ?? null, tooDeep());
}

export function openStreamableLink(connector: Connector, parts: HttpParts, events: LinkEvents): Promise<Link> {
  const exchanges = new Map<RequestId | null, Exchange>();
  const idIn = (body: unknown): RequestId | null => idAtEdges(String(body)) ?? null;
  const send = connectorFetch(connector, parts, (body) => events.failed(idIn(body), tooLarge()));
  const fetch: Fetch = async (url, init) => {
    const response = await send(url, init);
    // After a 202, some servers answer on their own stream.
    if (response.status === 202 || isEventStream(response.headers.get("content-type")))
      exchanges.get(idIn(init?.body))?.answerComesLater();
    return response;
  };
  const transport = new StreamableHTTPClientTransport(fillRequest(connector).url, { fetch });
  transport.onmessage = (message) => deliver(message as Message, events);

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
    const exchange = new Exchange();
    if (message.method === "notifications/cancelled") exchange.abortAfter(CANCEL_WAIT_MS);
    await transport.send(message as JSONRPCMessage, { requestSignal: exchange.signal }).catch(() => undefined);
    exchange.end();
  }

  const link: Link = {
    send(message, headers) {
      const id = message.method === undefined ? undefined : (message.id ?? undefined);
      if (id === undefined) return tell(message);
      const exchange = new Exchange();
      exchanges.set(id, exchange);
      const onRequestStreamEnd = (): void => {
        exchange.end();
        if (exchanges.has(id)) events.failed(id, streamEnded(connector.id));
      };
      return transport
        .send(message as JSONRPCMessage, { headers, requestSignal: exchange.signal, onRequestStreamEnd })
        .then(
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
  const send = connectorFetch(connector, parts, () => events.closed(tooLarge()));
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
  transport.onmessage = (message) => deliver(message as Message, events);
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
