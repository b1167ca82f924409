import * as Redacted from "effect/Redacted";
import type { Connector } from "../../connector-contract.ts";
import { HushportError } from "../../contracts/errors.ts";
import { version } from "../../contracts/version.ts";
import type { Fetch, HttpRequest } from "../../network/fetch.ts";
import type { OAuthService } from "../../oauth/oauth-service.ts";
import { fillRequest } from "../../secrets/placeholders.ts";
import { networkFailure } from "./failures.ts";
import { type BodyEvents, ServerResponse } from "./server-response.ts";

const turns = new WeakMap<Connector, number>();

function nextStaticToken(connector: Connector): string | undefined {
  const tokens = connector.managed?.tokens;
  if (!tokens?.length) return undefined;
  const turn = turns.get(connector) ?? 0;
  turns.set(connector, (turn + 1) % tokens.length);
  return tokens[turn] && Redacted.value(tokens[turn]);
}

export interface HttpParts {
  readonly request: HttpRequest;
  readonly oauth: OAuthService;
}

/** The one place where a connector's credentials join a request, and only a request to its own origin. */
export function connectorFetch(connector: Connector, { request, oauth }: HttpParts, events: BodyEvents): Fetch {
  const { url: home, headers: declared } = fillRequest(connector);
  const own = new Map([["user-agent", `hushport/${version}`], ...new Headers(declared)]);
  return async (target, init = {}) => {
    const url = new URL(target);
    if (url.origin !== home.origin) {
      const message = `The server of ${connector.id} points to another origin. Set its URL to where it really is.`;
      throw new HushportError("not-mcp", message);
    }
    const { method = "GET", signal } = init;
    const body = typeof init.body === "string" ? init.body : undefined;
    return oauth.authorize(connector, async (accessToken) => {
      const headers = new Map([
        ...own,
        ...(init.headers instanceof Headers ? init.headers : new Headers(init.headers)),
      ]);
      const bearer = accessToken ?? nextStaticToken(connector);
      if (bearer !== undefined) headers.set("authorization", `Bearer ${Buffer.from(bearer).toString("latin1")}`);
      try {
        const answer = await request(url, { method, headers, body, signal });
        return new ServerResponse(url, body, answer, events) as unknown as Response;
      } catch (error) {
        throw networkFailure(connector.id, home, error);
      }
    });
  };
}
