import { setTimeout as sleep } from "node:timers/promises";
import type { JsonObject } from "../contracts/common.ts";
import {
  errorResponse,
  type Message,
  methodNotFound,
  type RequestId,
  RpcError,
  rpcCodes,
} from "../protocol/json-rpc.ts";
import type { Caller, Client } from "./client.ts";
import type { Destination } from "./dial.ts";
import type { Peer } from "./peer.ts";
import { within } from "./within.ts";

const MAX_OPEN = 100;
const ROOTS_WAIT_MS = 2_000;
const ROOTS_SETTLE_MS = 100;

/** The call that carried a question ended first. The question may have been another call's. */
export class CallEnded extends RpcError {
  constructor() {
    super(rpcCodes.internal, "The call has ended");
  }
}

/** Whom a message of the server's is for, where only one session can have caused it. */
export function recipientOf(callers: readonly Caller[], clients: ReadonlySet<Client>): Caller | Client | undefined {
  const latest = callers.at(-1);
  if (latest) return callers.every(({ client }) => client === latest.client) ? latest : undefined;
  return clients.size === 1 ? [...clients][0] : undefined;
}

/** Carries an older server's own requests to the agent that caused them, and refuses where that is not known. */
export class ServerRequests {
  readonly #open = new Map<RequestId, AbortController>();
  #unfinished = 0;
  /** Set while a server takes in its roots. A call that overtook them would be denied its own project. */
  takingRoots: Promise<void> | undefined;

  constructor(
    private readonly to: Destination,
    private readonly clients: ReadonlySet<Client>,
  ) {}

  async answer(peer: Peer, id: RequestId, method: string, params: JsonObject | undefined): Promise<void> {
    // A refusal costs a socket over HTTP, so a flood gets none.
    if (this.#unfinished >= 2 * MAX_OPEN) return;
    if (++this.#unfinished <= MAX_OPEN) {
      const carried = this.#carry(peer, id, method, params);
      if (method === "roots/list" && peer.callers.length === 0) this.takingRoots ??= this.#takeRoots(carried);
      await carried;
    } else await peer.tell(errorResponse(id, new RpcError(rpcCodes.internal, "Too many open requests")));
    this.#unfinished--;
  }

  async #takeRoots(answered: Promise<void>): Promise<void> {
    await within(ROOTS_WAIT_MS, answered);
    await sleep(ROOTS_SETTLE_MS);
    this.takingRoots = undefined;
  }

  async #carry(peer: Peer, id: RequestId, method: string, params: JsonObject | undefined): Promise<void> {
    const withdrawal = new AbortController();
    this.#open.set(id, withdrawal);
    const response = await this.#ask(peer, method, params, withdrawal.signal).then(
      (result): Message => ({ jsonrpc: "2.0", id, result }),
      (error: unknown) => errorResponse(id, error),
    );
    if (!withdrawal.signal.aborted) await peer.tell(response);
    this.#open.delete(id);
  }

  withdraw(id: unknown): void {
    this.#open.get(id as RequestId)?.abort();
  }

  withdrawAll(): void {
    for (const withdrawal of this.#open.values()) withdrawal.abort();
  }

  async #ask(peer: Peer, method: string, params: JsonObject | undefined, signal: AbortSignal): Promise<JsonObject> {
    if (method === "ping") return {};
    if (this.to.connector.shared) throw methodNotFound();
    if (method === "roots/list" && this.to.place.fixedRoots) return this.to.place.fixedRoots;
    // The sessions on one connection began with the same roots, so any of them may answer for the roots.
    const anyForRoots = method === "roots/list" ? (peer.callers.at(-1) ?? [...this.clients].at(-1)) : undefined;
    const recipient = anyForRoots ?? recipientOf(peer.callers, this.clients);
    if (!recipient) throw new RpcError(rpcCodes.internal, "Hushport cannot tell which agent this request is for");
    return recipient.ask(method, params, signal).catch((error: unknown) => {
      const others = peer.callers;
      if (!(error instanceof CallEnded) || others.length === 0 || others.some((other) => other === recipient))
        throw error;
      return this.#ask(peer, method, params, signal);
    });
  }
}
