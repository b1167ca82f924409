import { auth, validateAuthorizationResponseIssuer } from "@modelcontextprotocol/client";
import type { Connector } from "../connector-contract.ts";
import { systemCode } from "../contracts/errors.ts";
import type { Fetch } from "../network/fetch.ts";
import { isHttpsOrLoopback } from "../network/loopback.ts";
import type { CallbackPort, Callbacks } from "./callbacks.ts";
import type { Challenge } from "./challenge.ts";
import { chooseClient } from "./choose-client.ts";
import { discoveryUrlOf, fingerprintOf } from "./connector-auth.ts";
import { checkSafeToSignIn, type Discovered, discover } from "./discovery.ts";
import { clientIdRequired, signInFailed } from "./failures.ts";
import { type Client, type Grant, scopeList, union } from "./grant.ts";
import { explaining } from "./issuer-errors.ts";
import { issuerFetch } from "./issuer-fetch.ts";
import { SignInProvider } from "./provider.ts";
import { grantedBy } from "./sdk-values.ts";

export interface AuthorizationRequest {
  readonly connector: Connector;
  readonly challenge: Challenge | undefined;
  readonly named: Client | undefined;
  readonly grant: Grant | undefined;
  /** The last sign-in failed, perhaps because the issuer has forgotten the client that it registered. */
  readonly registerAnew: boolean;
}

export interface Authorization {
  readonly url: string;
  readonly state: string;
  readonly port: CallbackPort;
  /** Takes the callback's query, whose `state` the caller has checked. It stores nothing. */
  redeem(answer: URLSearchParams): Promise<Grant>;
}

function codeOf(answer: URLSearchParams, { authorizationServerMetadata: metadata }: Discovered): string {
  validateAuthorizationResponseIssuer({
    iss: answer.get("iss") ?? undefined,
    expectedIssuer: metadata?.issuer,
    issParameterSupported: metadata?.authorization_response_iss_parameter_supported === true,
  });
  const code = answer.get("code");
  if (code && !answer.has("error")) return code;
  const said = [answer.get("error") ?? "no code", answer.get("error_description")].filter(Boolean).join(": ");
  throw signInFailed(`The issuer did not grant access. It said: ${said.slice(0, 500)}`);
}

/** A registered client is tied to its port: where that is taken, another client is registered on a free one. */
async function listenFor(client: Client | undefined, callbacks: Callbacks): Promise<[CallbackPort, Client?]> {
  if (!client) return [await callbacks.open(0)];
  const port = Number(new URL(client.redirectUri).port);
  try {
    return [await callbacks.open(port), client];
  } catch (error) {
    if (client.kind === "registered") return listenFor(undefined, callbacks);
    throw signInFailed(
      `Cannot listen on port ${port} for the sign-in (${systemCode(error)}). Close the program that uses it.`,
    );
  }
}

async function begin(request: AuthorizationRequest, callbacks: Callbacks, fetch: Fetch): Promise<Authorization> {
  const { connector, challenge, named } = request;
  const hint = challenge?.resourceMetadataUrl ?? request.grant?.resourceMetadataUrl;
  const discovered = await discover(connector, hint, fetch);
  checkSafeToSignIn(connector, discovered);
  const { issuer, resourceMetadata, authorizationServerMetadata: metadata, revocationEndpoint } = discovered;
  const earlier = request.grant?.issuer === issuer ? request.grant : undefined;
  const wanted = challenge?.scopes.length ? challenge.scopes : resourceMetadata?.scopes_supported;
  const scopes = union(earlier?.requestedScopes, earlier?.scopes, wanted);
  const stored = request.registerAnew && earlier?.client.kind === "registered" ? undefined : earlier?.client;
  const takesDocuments = metadata?.client_id_metadata_document_supported === true;
  const chosen = chooseClient({ named, stored, takesDocuments, scopes });
  if (!chosen && metadata && !metadata.registration_endpoint) throw clientIdRequired(connector.id);

  const [port, client] = await listenFor(chosen, callbacks);
  const provider = new SignInProvider(port.redirectUri, discovered, client);
  const serverUrl = discoveryUrlOf(connector);
  const options = { serverUrl, scope: scopes.join(" "), fetchFn: issuerFetch(fetch, serverUrl.origin) };

  async function redeem(answer: URLSearchParams): Promise<Grant> {
    const authorizationCode = codeOf(answer, discovered);
    await auth(provider, { ...options, authorizationCode, iss: answer.get("iss") ?? undefined });
    if (!provider.client || !provider.issued) throw new Error("The exchange gave no tokens");
    const requestedScopes = scopeList(provider.authorizationUrl?.searchParams.get("scope") ?? "");
    const authMethods = metadata?.token_endpoint_auth_methods_supported ?? [];
    return {
      id: connector.id,
      auth: "oauth",
      server: fingerprintOf(connector),
      issuer,
      resource: resourceMetadata?.resource,
      resourceMetadataUrl: discovered.resourceMetadataUrl,
      revocation: revocationEndpoint ? { endpoint: revocationEndpoint, authMethods } : undefined,
      client: provider.client,
      requestedScopes,
      ...grantedBy(provider.issued, requestedScopes),
    };
  }

  try {
    await auth(provider, options).catch((error: unknown) => {
      if (metadata) throw error;
      throw signInFailed(`${connector.id} publishes no OAuth metadata. If it takes an API key, add that as a header.`);
    });
    const url = provider.authorizationUrl;
    if (!url || !isHttpsOrLoopback(url)) {
      throw signInFailed(`The sign-in page of ${connector.id} is not https. Tell the server's operator.`);
    }
    const explained = (answer: URLSearchParams): Promise<Grant> => explaining(connector.id, redeem(answer));
    return { url: url.href, state: provider.expectedState, port, redeem: explained };
  } catch (error) {
    port.release();
    throw error;
  }
}

export function beginAuthorization(
  request: AuthorizationRequest,
  callbacks: Callbacks,
  fetch: Fetch,
): Promise<Authorization> {
  return explaining(request.connector.id, begin(request, callbacks, fetch));
}
