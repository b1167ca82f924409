import type { Connector, ConnectorView } from "../connector-contract.ts";
import type { Events } from "../contracts/events.ts";
import type { Fetch } from "../network/fetch.ts";
import type { HeldToken } from "../secrets/scrubber.ts";
import type { Paths } from "../storage/paths.ts";

/** Sends the request to the connector's own origin, with its headers and static token, or with this OAuth token. */
export type Send = (accessToken?: string) => Promise<Response>;

// SEAM (oauth): signatures are fixed, bodies are to be written. Import the SDK lazily: most starts never need it.
export class OAuthService {
  static async open(_paths: Paths, _events: Events, _fetch: Fetch): Promise<OAuthService> {
    return new OAuthService();
  }

  /** Every HTTP request to a connector passes here. Fails with auth-required or auth-rejected; never opens a browser. */
  async authorize(_connector: Connector, send: Send): Promise<Response> {
    return send();
  }

  /** A `signIn` that is `needed` or `waiting` shows the connector as auth-required. */
  describe(_connector: Connector): Pick<ConnectorView, "auth" | "signIn"> {
    return { auth: "none" };
  }

  heldTokens(): readonly HeldToken[] {
    return [];
  }

  /** For logout and removal: revokes where that is offered, and deletes the grant either way. */
  async forget(_id: string): Promise<void> {}

  async close(): Promise<void> {}
}
