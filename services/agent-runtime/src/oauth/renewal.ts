import { OAuthError, OAuthErrorCode, refreshAuthorization } from "@modelcontextprotocol/client";
import * as Redacted from "effect/Redacted";
import type { Connector } from "../connector-contract.ts";
import { HushportError } from "../contracts/errors.ts";
import type { Fetch } from "../network/fetch.ts";
import type { Challenge } from "./challenge.ts";
import { discover } from "./discovery.ts";
import type { Grant } from "./grant.ts";
import { explaining } from "./issuer-errors.ts";
import { issuerFetch, outage } from "./issuer-fetch.ts";
import { clientInformationOf, grantedBy } from "./sdk-values.ts";

const withoutTokens = (grant: Grant): Grant => ({ ...grant, tokens: undefined });

function afterRefusal(grant: Grant, { code }: OAuthError): Grant | undefined {
  switch (code) {
    case OAuthErrorCode.InvalidGrant:
      return withoutTokens(grant);
    case OAuthErrorCode.InvalidClient:
      return undefined;
    case OAuthErrorCode.TemporarilyUnavailable:
      throw outage(new URL(grant.issuer).host, code);
    default:
      return grant;
  }
}

async function renew(
  connector: Connector,
  grant: Grant,
  challenge: Challenge | undefined,
  fetch: Fetch,
): Promise<Grant | undefined> {
  const refreshToken = grant.tokens?.refresh;
  if (!refreshToken) return challenge?.status === 401 ? withoutTokens(grant) : grant;

  const discovered = await discover(connector, challenge?.resourceMetadataUrl ?? grant.resourceMetadataUrl, fetch);
  const { resourceMetadata, authorizationServerMetadata: metadata } = discovered;
  if (grant.resource && !(resourceMetadata && metadata)) {
    const fix = `Try again later, or start afresh with \`hushport logout ${grant.id}\``;
    throw new HushportError("unreachable", `The OAuth metadata of ${grant.id} cannot be read now. ${fix}.`);
  }
  if (discovered.issuer !== grant.issuer) return metadata ? withoutTokens(grant) : grant;

  // auth() would hide why a refresh failed, and go on to register a client and start a sign-in.
  try {
    const answer = await refreshAuthorization(discovered.authorizationServerUrl, {
      metadata,
      clientInformation: clientInformationOf(grant.client, grant.issuer),
      refreshToken: Redacted.value(refreshToken),
      resource: grant.resource,
      fetchFn: issuerFetch(fetch),
    });
    return { ...grant, ...grantedBy(answer, grant.scopes) };
  } catch (error) {
    if (error instanceof OAuthError) return afterRefusal(grant, error);
    throw error;
  }
}

/** What should stand in the grant's place: new tokens, the grant less what was refused, or the grant itself. */
export function renewGrant(
  connector: Connector,
  grant: Grant,
  challenge: Challenge | undefined,
  fetch: Fetch,
): Promise<Grant | undefined> {
  return explaining(connector.id, renew(connector, grant, challenge, fetch));
}
