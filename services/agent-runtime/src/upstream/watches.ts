import { setTimeout as sleep } from "node:timers/promises";
import type { JsonObject } from "../contracts/common.ts";
import { objectOr, RpcError } from "../protocol/json-rpc.ts";
import { metaKeys } from "../protocol/revisions.ts";
import { withEnvelope } from "./handshake.ts";
import type { Peer } from "./peer.ts";
import { within } from "./within.ts";

const ACKNOWLEDGEMENT_WAIT_MS = 1_000;
const FIRST_RETRY_MS = 1_000;
const MAX_RETRY_MS = 60_000;

/** What one connection follows at its server: `resources/subscribe` in one era, a listen stream in the other. */
export class Watches {
  readonly #byUri = new Map<string, () => void>();
  readonly #awaited = new Map<unknown, () => void>();

  constructor(
    private readonly peer: Peer,
    private readonly capabilities: JsonObject,
  ) {}

  get uris(): string[] {
    return [...this.#byUri.keys()];
  }

  async follow(uri: string): Promise<void> {
    if (this.#byUri.has(uri)) return;
    if (this.peer.era === "modern") {
      const stop = new AbortController();
      this.#byUri.set(uri, () => stop.abort());
      return this.listen({ resourceSubscriptions: [uri] }, () => {}, stop.signal);
    }
    await this.peer.request("resources/subscribe", { uri });
    this.#byUri.set(uri, () => this.peer.request("resources/unsubscribe", { uri }).catch(() => undefined));
  }

  drop(uri: string): void {
    this.#byUri.get(uri)?.();
    this.#byUri.delete(uri);
  }

  acknowledge(params: JsonObject | undefined): void {
    this.#awaited.get(objectOr(params?._meta)[metaKeys.subscription])?.();
  }

  /** Resolves once the server has acknowledged. The stream is opened again whenever it breaks. */
  async listen(notifications: JsonObject, onGap: () => void, signal?: AbortSignal): Promise<void> {
    const keepOpen = async (acknowledged: () => void): Promise<void> => {
      for (let wait = FIRST_RETRY_MS; ; wait = Math.min(wait * 2, MAX_RETRY_MS)) {
        let sentId: unknown;
        const onSent = (id: unknown): void => {
          sentId = id;
          this.#awaited.set(id, acknowledged);
        };
        const ending = await this.peer
          .request("subscriptions/listen", withEnvelope({ notifications }, this.capabilities), { signal, onSent })
          .catch((error: unknown) => error);
        this.#awaited.delete(sentId);
        acknowledged();
        await sleep(wait, undefined, { ref: false });
        if (ending instanceof RpcError || this.peer.isClosed || signal?.aborted) return;
        onGap();
      }
    };
    await within(ACKNOWLEDGEMENT_WAIT_MS, new Promise<void>((acknowledged) => void keepOpen(acknowledged)));
  }
}
