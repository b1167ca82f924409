import type { JsonObject } from "../contracts/common.ts";
import type { Message, RequestId } from "../protocol/json-rpc.ts";
import type { Caller } from "../upstream/client.ts";
import type { Session } from "./session.ts";

/** A way to send messages to an agent. */
export interface Outlet {
  send(message: Message): void;
}

/** Where one request's messages go, as a front sees it. */
export interface Reply extends Outlet {
  /** With no response, the request was cancelled. */
  finish(response?: Message): void;
  /** Set where HTTP headers must agree with the body. */
  readonly headers?: Readonly<Record<string, unknown>>;
}

/** One request of an agent's, from its arrival to its answer. */
export class Call implements Caller {
  isCancelled = false;
  isOver = false;
  readonly #ticket: number;
  onCancel: (() => void) | undefined;
  /** Whether the agent may still make this call, asked when its rights change. */
  isAllowed: (() => boolean) | undefined;

  constructor(
    readonly client: Session,
    readonly id: RequestId,
    readonly reply: Reply,
    readonly logLevel: string | undefined,
  ) {
    this.#ticket = client.calls.add(this);
  }

  notify(message: Message): void {
    if (!this.client.wants(message, this.logLevel)) return;
    if (!this.isOver) this.reply.send(message);
    else if (this.client.era === "legacy" && !this.isCancelled) this.client.line.send(message);
  }

  ask(method: string, params: JsonObject | undefined, signal?: AbortSignal): Promise<JsonObject> {
    return this.client.ask(method, params, signal, this);
  }

  finish(response?: Message): void {
    if (this.isOver) return;
    this.isOver = true;
    this.client.calls.take(this.#ticket);
    if (this.isCancelled) this.client.asks.withdraw(this);
    this.reply.finish(response);
  }

  cancel(response?: Message): void {
    if (this.isOver) return;
    this.isCancelled = true;
    this.finish(response);
    this.onCancel?.();
  }
}
