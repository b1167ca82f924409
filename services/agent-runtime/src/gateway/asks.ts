import { randomBytes } from "node:crypto";
import type { JsonObject } from "../contracts/common.ts";
import { type Message, notification, RpcError, resultOf, rpcCodes } from "../protocol/json-rpc.ts";
import type { Outlet } from "./call.ts";

interface OpenAsk {
  settle(response: Message): void;
  withdraw(): void;
  readonly cause: object | undefined;
}

const withdrawn = (): RpcError =>
  new RpcError(rpcCodes.internal, "The request was withdrawn before the agent answered");

/** Requests that an older agent has yet to answer. */
export class Asks {
  readonly #open = new Map<unknown, OpenAsk>();

  send(
    outlet: Outlet,
    method: string,
    params: JsonObject | undefined,
    signal?: AbortSignal,
    cause?: object,
  ): Promise<JsonObject> {
    // Random, so that an answer meant for a runtime that has since restarted meets no other request.
    const id = randomBytes(9).toString("base64url");
    const answer = new Promise<Message>((settle, reject) => {
      const withdraw = (): void => {
        if (!this.#open.delete(id)) return;
        outlet.send(notification("notifications/cancelled", { requestId: id }));
        reject(withdrawn());
      };
      this.#open.set(id, { settle, withdraw, cause });
      signal?.addEventListener("abort", withdraw, { once: true });
      outlet.send({ jsonrpc: "2.0", id, method, ...(params && { params }) });
    });
    return answer.then(resultOf);
  }

  settle(response: Message): void {
    this.#open.get(response.id)?.settle(response);
    this.#open.delete(response.id);
  }

  /** With no cause, all of them. */
  withdraw(cause?: object): void {
    for (const ask of this.#open.values()) if (!cause || ask.cause === cause) ask.withdraw();
  }
}
