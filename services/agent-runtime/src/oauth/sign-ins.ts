import * as Equal from "effect/Equal";
import type { Connector } from "../connector-contract.ts";
import type { TestOutcome } from "../contracts/catalogue.ts";
import { type ErrorCode, HushportError } from "../contracts/errors.ts";
import type { Events } from "../contracts/events.ts";
import type { LoginRequest, SignInLink, SignInOutcome } from "../contracts/sign-in.ts";
import type { Fetch } from "../network/fetch.ts";
import { isHttpsOrLoopback } from "../network/loopback.ts";
import { Callbacks } from "./callbacks.ts";
import type { OpenChallenges } from "./challenges.ts";
import { namedClient } from "./choose-client.ts";
import { discoveryUrlOf, fingerprintOf, maySignIn } from "./connector-auth.ts";
import { doesNotSignIn, signInFailed } from "./failures.ts";
import { Flow } from "./flow.ts";
import type { Client } from "./grant.ts";
import type { GrantStore } from "./grant-store.ts";

function checkMaySignIn(connector: Connector): void {
  if (!maySignIn(connector)) throw doesNotSignIn(connector);
  if (connector.managed?.failure) throw connector.managed.failure;
  if (!connector.managed?.allowHttp && !isHttpsOrLoopback(discoveryUrlOf(connector))) {
    const fix = "Use https, or declare it in settings.yaml with allow_http: true";
    throw signInFailed(`${connector.id} uses plain http, where its token could be read on the way. ${fix}.`);
  }
}

/** At most one open sign-in for each connector. The last one is kept for its outcome. */
export class SignIns {
  readonly #flows = new Map<string, Flow>();
  readonly #callbacks = new Callbacks((answer) => {
    const flow = [...this.#flows.values()].find((candidate) => candidate.accept(answer));
    return flow && { id: flow.connector.id, outcome: flow.outcome };
  });

  constructor(
    private readonly grants: GrantStore,
    private readonly challenges: OpenChallenges,
    private readonly events: Events,
    private readonly fetch: Fetch,
  ) {}

  /** Starts or joins a sign-in, or answers that none is needed. `test` sends the server a request. */
  async login(
    connector: Connector,
    request: LoginRequest,
    test: () => Promise<TestOutcome>,
  ): Promise<SignInLink | { ok: true }> {
    checkMaySignIn(connector);
    const named = namedClient(request);
    const known = this.#open(connector) || this.challenges.of(connector);
    if (!known && !(await this.#needsPerson(connector, named, test))) return { ok: true };
    const open = this.#open(connector);
    const joinable = open && (!named || Equal.equals(named, open.named));
    return (joinable ? open : this.#start(connector, named)).link(request.opensBrowser);
  }

  isWaiting(connector: Connector): boolean {
    return this.#open(connector)?.isWaiting ?? false;
  }

  wait(id: string): Promise<SignInOutcome> {
    return this.#latest(id).outcome;
  }

  /** An address that is not this sign-in's leaves it open. */
  async finish(id: string, pasted: string): Promise<SignInOutcome> {
    const flow = this.#latest(id);
    const query = /\?([^#\s"'<>]*)/.exec(pasted)?.[1];
    const answer = new URLSearchParams(query);
    if ((answer.has("code") || answer.has("error")) && flow.accept(answer)) return flow.outcome;
    const message =
      "That is not the address that this sign-in ended on. Copy all of it from the browser's address bar.";
    return { ok: false, error: { code: "invalid-input", message, field: "url" } };
  }

  cancel(id: string): void {
    this.#flows.get(id)?.abandon();
  }

  close(): void {
    for (const flow of this.#flows.values()) flow.abandon();
  }

  #latest(id: string): Flow {
    const flow = this.#flows.get(id);
    if (!flow) throw new HushportError("not-found", "That connector has no sign-in open. Start one first.");
    return flow;
  }

  #open(connector: Connector): Flow | undefined {
    const flow = this.#flows.get(connector.id);
    return flow && !flow.result && fingerprintOf(flow.connector) === fingerprintOf(connector) ? flow : undefined;
  }

  async #needsPerson(
    connector: Connector,
    named: Client | undefined,
    test: () => Promise<TestOutcome>,
  ): Promise<boolean> {
    const tested = await test();
    if (this.challenges.of(connector)) return true;
    if (!tested.ok) throw new HushportError(tested.error.code as ErrorCode, tested.error.message);
    if (named) return true;
    const grant = this.grants.of(connector);
    if (grant) return !grant.tokens;
    return (await import("./protocol.ts")).publishesMetadata(connector, this.fetch);
  }

  #start(connector: Connector, named: Client | undefined): Flow {
    const { id } = connector;
    this.cancel(id);
    const registerAnew = this.#flows.get(id)?.result?.ok === false;
    const request = {
      connector,
      named,
      registerAnew,
      challenge: this.challenges.of(connector),
      grant: this.grants.of(connector),
    };
    const beginning = import("./protocol.ts").then(({ beginAuthorization }) =>
      beginAuthorization(request, this.#callbacks, this.fetch),
    );
    const flow = new Flow(connector, named, beginning, this.grants, ({ result }) => {
      if (result?.ok) this.challenges.clear(id);
      this.events.emit("grant", id);
    });
    this.#flows.set(id, flow);
    return flow;
  }
}
