import * as Redacted from "effect/Redacted";
import type { Connector } from "../../connector-contract.ts";
import { HushportError } from "../../contracts/errors.ts";
import { limits } from "../../contracts/limits.ts";
import type { Fetch } from "../../network/fetch.ts";
import type { OAuthService } from "../../oauth/oauth-service.ts";
import { tooLarge } from "../../protocol/json-rpc.ts";
import { fillRequest } from "../../secrets/placeholders.ts";
import { networkFailure } from "./failures.ts";

const NEWLINE = 10;
const turns = new WeakMap<Connector, number>();

function nextStaticToken(connector: Connector): string | undefined {
  const tokens = connector.managed?.tokens;
  if (!tokens?.length) return undefined;
  const turn = turns.get(connector) ?? 0;
  turns.set(connector, (turn + 1) % tokens.length);
  return tokens[turn] && Redacted.value(tokens[turn]);
}

function withSizeLimit(response: Response, onTooLarge: () => void): Response {
  const length = response.headers.has("content-encoding") ? null : response.headers.get("content-length");
  if (!response.body || (length !== null && Number(length) <= limits.messageBytes)) return response;
  const isStream = response.headers.get("content-type")?.includes("text/event-stream");
  const reader = response.body.getReader();
  let size = 0;
  const body = new ReadableStream<Uint8Array>({
    async pull(controller): Promise<void> {
      const { value } = await reader.read();
      if (!value) return controller.close();
      size += value.length;
      if (size > limits.messageBytes) {
        onTooLarge();
        await reader.cancel();
        throw tooLarge();
      }
      const lastBreak = isStream ? value.lastIndexOf(NEWLINE) : -1;
      if (lastBreak !== -1) size = value.length - lastBreak;
      controller.enqueue(value);
    },
    cancel: (reason) => reader.cancel(reason),
  });
  return new Response(body, response);
}

/** The one place where a connector's credentials join a request, and only a request to its own origin. */
export function connectorFetch(
  connector: Connector,
  { fetch, oauth }: { readonly fetch: Fetch; readonly oauth: OAuthService },
  onTooLarge: (requestBody: unknown) => void,
): Fetch {
  const { url: home, headers: own } = fillRequest(connector);
  return async (url, init) => {
    if (new URL(url).origin !== home.origin) {
      const message = `The server of ${connector.id} points to another origin. Set its URL to where it really is.`;
      throw new HushportError("not-mcp", message);
    }
    const response = await oauth.authorize(connector, (accessToken) => {
      const headers = new Headers(own);
      for (const [name, value] of new Headers(init?.headers)) headers.set(name, value);
      const bearer = accessToken ?? nextStaticToken(connector);
      if (bearer !== undefined) headers.set("authorization", `Bearer ${Buffer.from(bearer).toString("latin1")}`);
      return fetch(url, { ...init, headers, redirect: "manual" }).catch((error: unknown) => {
        throw networkFailure(connector.id, home, error);
      });
    });
    return withSizeLimit(response, () => onTooLarge(init?.body));
  };
}
