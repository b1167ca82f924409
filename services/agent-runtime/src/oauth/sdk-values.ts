import type { OAuthTokens, StoredOAuthClientInformation } from "@modelcontextprotocol/client";
import * as Redacted from "effect/Redacted";
import { signInFailed } from "./failures.ts";
import { type Client, type Grant, scopeList } from "./grant.ts";

const LONGEST_MARGIN_MS = 30_000;

export function clientInformationOf(client: Client, issuer: string): StoredOAuthClientInformation {
  return {
    issuer,
    client_id: client.id,
    client_secret: client.secret && Redacted.value(client.secret),
    redirect_uris: [client.redirectUri],
    token_endpoint_auth_method: client.authMethod,
  };
}

/** An answer with no `scope` grants what was asked for. */
export function grantedBy(answer: OAuthTokens, asked: readonly string[]): Pick<Grant, "tokens" | "scopes"> {
  if (!/^[\x21-\x7e]+$/.test(answer.access_token)) {
    throw signInFailed("The issuer sent a token that cannot go in a header. Tell the server's operator.");
  }
  const lifetime = (answer.expires_in ?? 0) * 1000;
  const margin = Math.min(LONGEST_MARGIN_MS, lifetime / 10);
  return {
    scopes: answer.scope ? scopeList(answer.scope) : asked,
    tokens: {
      access: Redacted.make(answer.access_token),
      refresh: answer.refresh_token ? Redacted.make(answer.refresh_token) : undefined,
      refreshAt: lifetime > 0 && Number.isFinite(lifetime) ? Date.now() + lifetime - margin : undefined,
    },
  };
}
