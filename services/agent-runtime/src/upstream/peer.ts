import type { JsonObject } from "../contracts/common.ts";
import { HushportError } from "../contracts/errors.ts";
import { limits } from "../contracts/limits.ts";
import { InFlight } from "../protocol/in-flight.ts";
import { isObject, type Message, notification, type RequestId, RpcError } from "../protocol/json-rpc.ts";
import type { Era } from "../protocol/revisions.ts";
import type { Caller } from "./client.ts";
import type { Link, LinkEvents } from "./link.ts";

const MAX_TASKS = 100;

type Scrub = <T>(value: T) => T;

interface Pending {
  resolve(result: JsonObject): void;
  reject(error: Error): void;
  readonly caller: Caller | undefined;
  readonly progressToken: unknown;
}

export interface RequestOptions {
  readonly caller?: Caller;
  readonly headers?: Record<string, string>;
  /** Hushport's own requests are withdrawn through this. */
  readonly signal?: AbortSignal;
  onSent?(id: RequestId): void;
}

export const cancelled = (): HushportError => new HushportError("cancelled", "The call was cancelled.");

/** JSON-RPC with one server: Hushport's own ids and progress tokens going out, scrubbed messages coming in. */
export class Peer {
  era: Era = "legacy";
  onMessage: (message: Message) => void = () => {};
  onClosed: (error: HushportError) => void = () => {};
  readonly #pending = new InFlight<Pending>();
  /** A request that became a task goes on reporting progress. */
  readonly #tasks = new Map<number, Pending>();
  #link: Link | undefined;
  #closedBy: HushportError | undefined;

  private constructor(private readonly scrub: Scrub) {}

  static async open(scrub: Scrub, openLink: (events: LinkEvents) => Promise<Link> | Link): Promise<Peer> {
    const peer = new Peer(scrub);
    peer.#link = await openLink({
      message: (message) => peer.#receive(message),
      failed: (id, error) => peer.#fail(id, error),
      closed: (error) => {
        if (peer.#closedBy) return;
        void peer.close(error);
        peer.onClosed(error);
      },
    });
    return peer;
  }

  get isClosed(): boolean {
    return this.#closedBy !== undefined;
  }

  /** Those whose requests are open, oldest first. */
  get callers(): Caller[] {
    return [...this.#pending].flatMap(({ caller }) => caller ?? []);
  }

  useRevision(revision: string): void {
    this.#link?.useRevision(revision);
  }

  request(method: string, params: JsonObject | undefined, options: RequestOptions = {}): Promise<JsonObject> {
    const { caller, signal } = options;
    return new Promise((resolve, reject) => {
      if (this.#closedBy) throw this.#closedBy;
      if (caller?.isCancelled || signal?.aborted) throw cancelled();
      if (this.#pending.size >= limits.openRequests) {
        throw new HushportError("too-large", `At most ${limits.openRequests} requests may wait on one server.`);
      }
      const meta = params?._meta;
      const progressToken = isObject(meta) ? meta.progressToken : undefined;
      const id = this.#pending.add({ resolve, reject, caller, progressToken });
      const sent =
        progressToken === undefined ? params : { ...params, _meta: { ...(meta as object), progressToken: id } };
      try {
        this.#link?.send({ jsonrpc: "2.0", id, method, params: sent }, options.headers);
      } catch (error) {
        this.#pending.take(id);
        throw error;
      }
      if (this.#pending.size === 1) this.#link?.flush?.();
      if (caller) caller.onCancel = () => this.#cancel(id);
      signal?.addEventListener("abort", () => this.#cancel(id), { once: true });
      options.onSent?.(id);
    });
  }

  /** For notifications and responses, whose loss nobody is told of. */
  async tell(message: Message): Promise<void> {
    try {
      if (!this.#closedBy) await this.#link?.send(message);
    } catch {}
  }

  async close(reason: HushportError): Promise<void> {
    this.#closedBy ??= reason;
    this.#fail(undefined, reason);
    await this.#link?.close();
  }

  #take(id: number, isAnswered: boolean): Pending | undefined {
    const pending = this.#pending.take(id);
    this.#link?.release(id, isAnswered);
    return pending;
  }

  #cancel(id: number): void {
    if (!this.#pending.get(id)) return;
    const isTold = this.#link?.release(id, false) && this.era === "modern";
    this.#take(id, false)?.reject(cancelled());
    if (!isTold) void this.tell(notification("notifications/cancelled", { requestId: id }));
  }

  #fail(id: RequestId | null | undefined, error: Error): void {
    if (id === null) return;
    for (const each of id === undefined ? this.#pending.tickets() : [Number(id)])
      this.#take(each, false)?.reject(error);
  }

  #receive(message: Message): void {
    if (this.#closedBy) return;
    if (message.method === undefined) {
      this.#settle(message);
      return;
    }
    const params = message.params && this.scrub(message.params);
    if (message.method !== "notifications/progress") {
      this.onMessage({ ...message, params });
      return;
    }
    const id = typeof params?.progressToken === "object" ? 0 : Number(params?.progressToken);
    const pending = this.#pending.get(id) ?? this.#tasks.get(id);
    if (pending?.progressToken === undefined) return;
    pending.caller?.notify(notification(message.method, { ...params, progressToken: pending.progressToken }));
  }

  #settle({ id, result, error }: Message): void {
    const pending = this.#take(Number(id), true);
    if (!pending) return;
    if (result?.task && pending.progressToken !== undefined) this.#tasks.set(Number(id), pending);
    if (this.#tasks.size > MAX_TASKS) this.#tasks.delete(this.#tasks.keys().next().value ?? 0);
    if (!error) {
      pending.resolve(this.scrub(result ?? {}));
      return;
    }
    const { code, message, data } = this.scrub(error);
    pending.reject(new RpcError(code, message, data));
  }
}
