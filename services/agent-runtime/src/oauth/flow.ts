import { timingSafeEqual } from "node:crypto";
import type { Connector } from "../connector-contract.ts";
import { asHushportError, HushportError } from "../contracts/errors.ts";
import type { SignInLink, SignInOutcome } from "../contracts/sign-in.ts";
import type { Authorization } from "./authorization.ts";
import type { Client } from "./grant.ts";
import type { GrantStore } from "./grant-store.ts";

export const SIGN_IN_MS = 5 * 60_000;

/** One sign-in, from its link to its outcome. */
export class Flow {
  readonly outcome: Promise<SignInOutcome>;
  result?: SignInOutcome;
  readonly #ready: Promise<Authorization>;
  readonly #timer: NodeJS.Timeout;
  #authorization?: Authorization;
  #settle: (outcome: SignInOutcome) => void = () => {};
  #phase: "open" | "redeeming" | "saving" = "open";
  #opened = false;

  constructor(
    readonly connector: Connector,
    readonly named: Client | undefined,
    beginning: Promise<Authorization>,
    private readonly grants: GrantStore,
    private readonly onChange: (flow: Flow) => void,
  ) {
    this.outcome = new Promise((settle) => {
      this.#settle = settle;
    });
    const late = `The sign-in was not finished in 5 minutes. Run \`hushport login ${connector.id}\` to start again.`;
    this.#timer = setTimeout(() => this.abandon(new HushportError("timeout", late)), SIGN_IN_MS).unref();
    this.#ready = beginning.then((authorization) => this.#wait(authorization));
    this.#ready.catch((error: unknown) => this.#fail(error));
  }

  get isWaiting(): boolean {
    return this.#authorization !== undefined && !this.result;
  }

  async link(opensBrowser = false): Promise<SignInLink> {
    const { url } = await this.#ready;
    const alreadyOpen = opensBrowser && this.#opened;
    this.#opened ||= opensBrowser;
    return { authorizationUrl: url, ...(alreadyOpen && { alreadyOpen }) };
  }

  /** Whether the answer is this flow's. Only the first such answer is redeemed. */
  accept(answer: URLSearchParams): boolean {
    if (!this.#authorization) return false;
    const expected = Buffer.from(this.#authorization.state);
    const given = Buffer.from(answer.get("state") ?? "");
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) return false;
    if (this.#phase === "open" && !this.result) {
      this.#redeem(this.#authorization, answer).catch((error: unknown) => this.#fail(error));
    }
    return true;
  }

  /** Too late once the grant is being written. */
  abandon(reason = new HushportError("cancelled", "The sign-in was cancelled.")): void {
    if (this.#phase !== "saving") this.#fail(reason);
  }

  #wait(authorization: Authorization): Authorization {
    if (this.result) {
      authorization.port.release();
      throw new HushportError("cancelled", "The sign-in was cancelled.");
    }
    this.#authorization = authorization;
    this.onChange(this);
    return authorization;
  }

  async #redeem(authorization: Authorization, answer: URLSearchParams): Promise<void> {
    this.#phase = "redeeming";
    const grant = await authorization.redeem(answer);
    if (this.result) return;
    this.#phase = "saving";
    await this.grants.update(grant.id, () => grant);
    this.#end({ ok: true });
  }

  #fail(error: unknown): void {
    this.#end({ ok: false, error: asHushportError(error).toJSON() });
  }

  #end(outcome: SignInOutcome): void {
    if (this.result) return;
    this.result = outcome;
    clearTimeout(this.#timer);
    this.#authorization?.port.release();
    this.onChange(this);
    this.#settle(outcome);
  }
}
