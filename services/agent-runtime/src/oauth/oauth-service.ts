import { setTimeout as sleep } from "node:timers/promises";
import * as Redacted from "effect/Redacted";
import type { Connector, ConnectorView } from "../connector-contract.ts";
import type { HushportError } from "../contracts/errors.ts";
import type { Events } from "../contracts/events.ts";
import type { Fetch } from "../network/fetch.ts";
import type { HeldToken } from "../secrets/scrubber.ts";
import type { Paths } from "../storage/paths.ts";
import type { Challenge } from "./challenge.ts";
import { OpenChallenges } from "./challenges.ts";
import { maySignIn, policyOf } from "./connector-auth.ts";
import { authRejected, authRequired } from "./failures.ts";
import { covers, type Grant, isDue } from "./grant.ts";
import { GrantStore } from "./grant-store.ts";
import { Refresher } from "./refresher.ts";
import { SignIns } from "./sign-ins.ts";

/** Sends the request to the connector's own origin, with its headers and static token, or with this OAuth token. */
export type Send = (accessToken?: string) => Promise<Response>;

type Attempt = { readonly response: Response; readonly challenge?: Challenge };

const CLOSING_MS = 5_000;

async function attempt(send: Send, grant: Grant | undefined): Promise<Attempt> {
  const response = await send(grant?.tokens && Redacted.value(grant.tokens.access));
  if (response.status !== 401 && response.status !== 403) return { response };
  const challenge = (await import("./protocol.ts")).challengeOf(response);
  if (challenge) response.body?.cancel().catch(() => undefined);
  return { response, challenge };
}

export class OAuthService {
  readonly signIns: SignIns;
  readonly #challenges: OpenChallenges;
  readonly #refresher: Refresher;

  private constructor(
    private readonly grants: GrantStore,
    events: Events,
    private readonly fetch: Fetch,
  ) {
    this.#challenges = new OpenChallenges(events);
    this.#refresher = new Refresher(grants, fetch);
    this.signIns = new SignIns(grants, this.#challenges, events, fetch);
    events.on("connector", (id) => this.#challenges.clear(id));
  }

  static async open(paths: Paths, events: Events, fetch: Fetch): Promise<OAuthService> {
    return new OAuthService(await GrantStore.open(paths, events), events, fetch);
  }

  /** Every HTTP request to a connector passes here. Fails with auth-required or auth-rejected; never opens a browser. */
  async authorize(connector: Connector, send: Send): Promise<Response> {
    const held = this.#grant(connector);
    const wasDue = held?.tokens !== undefined && isDue(held.tokens);
    if (wasDue) await this.#refresher.refresh(connector, held);

    const sent = this.#grant(connector);
    const first = await attempt(send, sent);
    if (!first.challenge) return this.#accepted(connector, sent, first.response);
    const { status, scopes } = first.challenge;
    if (sent?.tokens && !wasDue && (status === 401 || covers(sent.scopes, scopes))) {
      await this.#refresher.refresh(connector, sent, first.challenge);
    }

    const renewed = this.#grant(connector);
    const last = renewed?.tokens === sent?.tokens ? first : await attempt(send, renewed);
    if (last.challenge) throw await this.#refused(connector, renewed, last.challenge);
    return this.#accepted(connector, renewed, last.response);
  }

  /** A `signIn` that is `needed` or `waiting` shows the connector as auth-required. */
  describe(connector: Connector): Pick<ConnectorView, "auth" | "signIn"> {
    const policy = policyOf(connector);
    const declared = policy === "static" || policy === "if-published" ? "static" : "none";
    if (!maySignIn(connector)) return { auth: declared };
    const grant = this.#grant(connector);
    const auth = grant || connector.managed?.authMode === "oauth" ? "oauth" : declared;
    const challenge = this.#challenges.of(connector);
    const waiting = this.signIns.isWaiting(connector);
    if (!grant && !challenge && !waiting) return { auth };
    const state = waiting ? "waiting" : challenge || !grant?.tokens ? "needed" : "signed-in";
    return {
      auth,
      signIn: { state, scopes: grant?.tokens ? grant.scopes : [], ...(grant && { issuer: grant.issuer }) },
    };
  }

  heldTokens(): readonly HeldToken[] {
    return this.grants.heldTokens();
  }

  /** For logout and removal: deletes the grant, and answers whether its issuer has revoked it too. */
  async forget(id: string): Promise<boolean> {
    this.signIns.cancel(id);
    const grant = await this.grants.update(id, () => undefined);
    this.#challenges.clear(id);
    return grant !== undefined && (await import("./protocol.ts")).revoke(grant, this.fetch);
  }

  /** Waits a little for a refresh under way, since the token on disk is spent. */
  async close(): Promise<void> {
    this.signIns.close();
    await Promise.race([this.#refresher.settled(), sleep(CLOSING_MS, undefined, { ref: false })]);
    await this.grants.close();
  }

  #grant(connector: Connector): Grant | undefined {
    return maySignIn(connector) ? this.grants.of(connector) : undefined;
  }

  #accepted(connector: Connector, sent: Grant | undefined, response: Response): Response {
    if (sent?.tokens && this.#challenges.of(connector)?.status === 401) this.#challenges.clear(connector.id);
    return response;
  }

  async #refused(connector: Connector, sent: Grant | undefined, challenge: Challenge): Promise<HushportError> {
    if (!(await this.#offersSignIn(connector, challenge))) return authRejected(connector, challenge.status);
    if (this.#grant(connector) === sent) this.#challenges.remember(connector, challenge);
    return authRequired(connector.id, challenge.status === 403 && sent?.tokens !== undefined);
  }

  async #offersSignIn(connector: Connector, challenge: Challenge): Promise<boolean> {
    if (policyOf(connector) !== "if-published") return maySignIn(connector);
    if (challenge.resourceMetadataUrl || this.#grant(connector) || this.#challenges.of(connector)) return true;
    return (await import("./protocol.ts")).publishesMetadata(connector, this.fetch);
  }
}
