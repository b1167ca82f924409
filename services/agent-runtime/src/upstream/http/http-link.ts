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
import { idAtEdges } from "../../protocol/lines.ts";
import { isMessage, parseJson } from "../../protocol/parse.ts";
import { fillRequest } from "../../secrets/placeholders.ts";
import { type Link, type LinkEvents, Refused, SessionExpired } from "../link.ts";
import { within } from "../within.ts";
import { connectorFetch, type HttpParts } from "./connector-fetch.ts";
import { statusFailure, streamEnded } from "./failures.ts";

const GOODBYE_WAIT_MS = 500;

function errorInBody(body: unknown): Message["error"] {
  try {
    const value = parseJson(String(body));
    return isMessage(value) ? value.error : undefined;
  } catch {
    return undefined;
  }
}

export function openStreamableLink(connector: Connector, parts: HttpParts, events: LinkEvents): Promise<Link> {
  const streams = new Map<RequestId, AbortController>();
  const fetch = connectorFetch(connector, parts, (body) => events.failed(idAtEdges(body ?? "") ?? null, tooLarge()));
  const transport = new StreamableHTTPClientTransport(fillRequest(connector).url, { fetch });
  transport.onmessage = (message) => events.message(message as Message);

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

  const link: Link = {
    send(message, headers) {
      const id = message.method === undefined ? undefined : (message.id ?? undefined);
      if (id === undefined) return transport.send(message as JSONRPCMessage).catch(() => undefined);
      const stream = new AbortController();
      streams.set(id, stream);
      const onRequestStreamEnd = (): void => {
        if (streams.has(id)) events.failed(id, streamEnded(connector.id));
      };
      return transport
        .send(message as JSONRPCMessage, { headers, requestSignal: stream.signal, onRequestStreamEnd })
        .catch((error: unknown) => fail(id, error));
    },
    release(id, isAnswered) {
      if (!isAnswered) streams.get(id)?.abort();
      return streams.delete(id);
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
  transport.onmessage = (message) => events.message(message as Message);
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
