import { randomBytes } from "node:crypto";
import type {
  OAuthClientMetadata,
  OAuthClientProvider,
  OAuthTokens,
  StoredOAuthClientInformation,
} from "@modelcontextprotocol/client";
import * as Redacted from "effect/Redacted";
import type { Discovered } from "./discovery.ts";
import { signInFailed } from "./failures.ts";
import { type Client, scopeList } from "./grant.ts";
import { clientInformationOf } from "./sdk-values.ts";

/** The SDK's view of one sign-in. It holds all in memory, so a sign-in that fails leaves the stored grant alone. */
export class SignInProvider implements OAuthClientProvider {
  readonly expectedState = randomBytes(32).toString("base64url");
  readonly sdkLogger = { debug: (): void => {}, warn: (): void => {} };
  readonly clientMetadata: OAuthClientMetadata;
  authorizationUrl?: URL;
  issued?: OAuthTokens;
  #verifier = "";

  constructor(
    readonly redirectUrl: string,
    private readonly discovered: Discovered,
    public client: Client | undefined,
  ) {
    const methods = discovered.authorizationServerMetadata?.token_endpoint_auth_methods_supported ?? ["none"];
    this.clientMetadata = {
      client_name: "Hushport",
      application_type: "native",
      redirect_uris: [redirectUrl],
      response_types: ["code"],
      grant_types: ["authorization_code", "refresh_token"],
      token_endpoint_auth_method: ["none", "client_secret_basic", "client_secret_post"].find((method) =>
        methods.includes(method),
      ),
    };
  }

  state(): string {
    return this.expectedState;
  }

  discoveryState(): Discovered {
    return this.discovered;
  }

  clientInformation(): StoredOAuthClientInformation | undefined {
    return this.client && clientInformationOf(this.client, this.discovered.issuer);
  }

  saveClientInformation(registered: StoredOAuthClientInformation & Partial<OAuthClientMetadata>): void {
    this.client = {
      kind: "registered",
      id: registered.client_id,
      secret: registered.client_secret ? Redacted.make(registered.client_secret) : undefined,
      authMethod: registered.token_endpoint_auth_method,
      redirectUri: this.redirectUrl,
      scopes: registered.scope ? scopeList(registered.scope) : undefined,
    };
  }

  tokens(): undefined {
    return undefined;
  }

  saveTokens(tokens: OAuthTokens): void {
    this.issued = tokens;
  }

  redirectToAuthorization(url: URL): void {
    this.authorizationUrl = url;
  }

  saveCodeVerifier(verifier: string): void {
    this.#verifier = verifier;
  }

  codeVerifier(): string {
    return this.#verifier;
  }

  // Were this to return, auth() would send the single-use code a second time.
  invalidateCredentials(refused: string): never {
    throw signInFailed(
      refused === "client"
        ? "The issuer refused the client. Check its id, and give its secret if it has one."
        : "The issuer refused the authorization code. Sign in again.",
    );
  }
}
