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
import type { Peer } from "./peer.ts";

const MAX_OPEN = 100;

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

  constructor(
    private readonly isShared: boolean,
    private readonly clients: ReadonlySet<Client>,
  ) {}

  async answer(peer: Peer, id: RequestId, method: string, params: JsonObject | undefined): Promise<void> {
    // A refusal costs a socket over HTTP, so a flood gets none.
    if (this.#unfinished >= 2 * MAX_OPEN) return;
    if (++this.#unfinished <= MAX_OPEN) await this.#carry(peer, id, method, params);
    else await peer.tell(errorResponse(id, new RpcError(rpcCodes.internal, "Too many open requests")));
    this.#unfinished--;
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
    if (this.isShared) throw methodNotFound();
    // The sessions on one connection have the same first root, so any of them may answer for the roots.
    const anyForRoots = method === "roots/list" ? (peer.callers.at(-1) ?? [...this.clients].at(-1)) : undefined;
    const recipient = anyForRoots ?? recipientOf(peer.callers, this.clients);
    if (!recipient) throw new RpcError(rpcCodes.internal, "Hushport cannot tell which agent this request is for");
    return recipient.ask(method, params, signal);
  }
}
