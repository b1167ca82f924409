import {
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
  discoverOAuthProtectedResourceMetadata,
  discoverOAuthServerInfo,
  type OAuthDiscoveryState,
} from "@modelcontextprotocol/client";
import * as Schema from "effect/Schema";
import type { Connector } from "../connector-contract.ts";
import type { Fetch } from "../network/fetch.ts";
import { credentialIn, discoveryUrlOf } from "./connector-auth.ts";
import { signInFailed } from "./failures.ts";
import { isOutage, issuerFetch, outage } from "./issuer-fetch.ts";

export interface Discovered extends OAuthDiscoveryState {
  readonly issuer: string;
  readonly revocationEndpoint: string | undefined;
}

const offersRevocation = Schema.is(Schema.Struct({ revocation_endpoint: Schema.String }));

/** `hint` is the `resource_metadata` of a challenge. Nothing is cached: a server may move to another issuer. */
export async function discover(connector: Connector, hint: string | undefined, fetch: Fetch): Promise<Discovered> {
  const serverUrl = discoveryUrlOf(connector);
  const resourceMetadataUrl = hint && !credentialIn(hint, connector) ? hint : undefined;
  const guarded = issuerFetch(fetch, serverUrl.origin);
  let trouble: unknown;
  let lastDocument: unknown;

  // The SDK takes a failure for missing metadata, and drops revocation_endpoint from an OpenID document.
  const fetchFn: Fetch = async (url, init) => {
    const response = await guarded(url, init).catch((error: unknown) => {
      trouble = error;
      throw error;
    });
    if (isOutage(response.status)) trouble = outage(new URL(url).host, `HTTP ${response.status}`);
    lastDocument = await response
      .clone()
      .json()
      .catch(() => undefined);
    return response;
  };
  const options = { fetchFn, resourceMetadataUrl: resourceMetadataUrl ? new URL(resourceMetadataUrl) : undefined };
  const found = await discoverOAuthServerInfo(serverUrl, options).catch((error: unknown) => {
    throw trouble ?? error;
  });
  if (trouble && !found.authorizationServerMetadata) throw trouble;
  return {
    ...found,
    resourceMetadataUrl,
    issuer: found.authorizationServerMetadata?.issuer ?? found.authorizationServerUrl,
    revocationEndpoint: offersRevocation(lastDocument) ? lastDocument.revocation_endpoint : undefined,
  };
}

export async function publishesMetadata(connector: Connector, fetch: Fetch): Promise<boolean> {
  const url = discoveryUrlOf(connector);
  const fetchFn = issuerFetch(fetch, url.origin);
  const found = await discoverOAuthProtectedResourceMetadata(url, {}, fetchFn)
    .catch(() => discoverAuthorizationServerMetadata(url.origin, { fetchFn }))
    .catch(() => undefined);
  return found !== undefined;
}

/** A server with no metadata at all is of revision 2025-03-26, which has fixed endpoints and requires PKCE. */
export function checkSafeToSignIn(connector: Connector, discovered: Discovered): void {
  const { id } = connector;
  const { resourceMetadata, authorizationServerMetadata: metadata } = discovered;
  if (resourceMetadata && !metadata) {
    throw signInFailed(`The issuer that ${id} names publishes no OAuth metadata. Tell the server's operator.`);
  }
  if (metadata && !metadata.code_challenge_methods_supported?.includes("S256")) {
    throw signInFailed(`The issuer of ${id} does not offer PKCE with S256, so a sign-in would not be safe.`);
  }
  const resource = resourceMetadata?.resource;
  if (
    resource !== undefined &&
    !checkResourceAllowed({ requestedResource: discoveryUrlOf(connector), configuredResource: resource })
  ) {
    throw signInFailed(`The OAuth metadata of ${id} is for another resource than its URL. Check the URL.`);
  }
  const shown = [resource, discovered.issuer, metadata?.authorization_endpoint];
  const key = shown.map((url) => url && credentialIn(url, connector)).find(Boolean);
  if (key) {
    throw signInFailed(
      `Signing in to ${id} would send the value of ${key} to its issuer, as part of the server's address. ` +
        `If that value is no secret, turn off hiding for ${key} where you edit the connector (\`hushport open\`).`,
    );
  }
}
