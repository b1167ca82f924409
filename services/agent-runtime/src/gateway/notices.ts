import type { JsonObject } from "../contracts/common.ts";
import { type Message, notification, objectOr, type RequestId } from "../protocol/json-rpc.ts";
import { type ListKind, listChanged, metaKeys } from "../protocol/revisions.ts";
import type { Outlet } from "./call.ts";

const GATHER_MS = 25;

/** One `subscriptions/listen` stream, or all that an older session is told. */
export interface Listener {
  readonly outlet: Outlet;
  readonly subscriptionId?: RequestId;
  readonly kinds: readonly ListKind[];
  /** By the URI that the agent asked for. */
  readonly resources: Map<string, { readonly connectorId: string; readonly uri: string }>;
}

function tell({ outlet, subscriptionId }: Listener, method: string, params?: JsonObject): void {
  if (subscriptionId === undefined) {
    outlet.send(notification(method, params));
    return;
  }
  outlet.send(
    notification(method, { ...params, _meta: { ...objectOr(params?._meta), [metaKeys.subscription]: subscriptionId } }),
  );
}

/** Tells a session of changed lists and resources, as far as it has asked. */
export class Notices {
  readonly listeners = new Set<Listener>();
  /** Until the answer to `initialize`, an agent has no lists and may be sent no requests. */
  isGreeting = false;
  readonly #due = new Set<ListKind>();
  #timer: NodeJS.Timeout | undefined;

  get subscriptions(): Map<string, Set<string>> {
    const byConnector = new Map<string, Set<string>>();
    for (const { resources } of this.listeners) {
      for (const { connectorId, uri } of resources.values()) {
        byConnector.set(connectorId, (byConnector.get(connectorId) ?? new Set<string>()).add(uri));
      }
    }
    return byConnector;
  }

  open(listener: Listener, agreed: JsonObject): void {
    tell(listener, "notifications/subscriptions/acknowledged", { notifications: agreed });
    this.listeners.add(listener);
  }

  listsChanged(kinds: readonly ListKind[]): void {
    if (this.isGreeting) return;
    for (const kind of kinds) this.#due.add(kind);
    this.#timer ??= setTimeout(() => this.#flush(), GATHER_MS);
  }

  /** The agent is being given this list as it is now. */
  listed(kind: ListKind): void {
    this.#due.delete(kind);
  }

  /** A server may name a part of what was subscribed to. */
  resourceUpdated(connectorId: string, { method = "", params }: Message): void {
    const updated = params?.uri;
    if (typeof updated !== "string") return;
    for (const listener of this.listeners) {
      for (const [asked, { connectorId: owner, uri }] of listener.resources) {
        const part = updated.slice(uri.length);
        const isMeant = updated.startsWith(uri) && (uri.endsWith("/") || /^([/#?]|$)/.test(part));
        if (owner === connectorId && isMeant) tell(listener, method, { ...params, uri: asked + part });
      }
    }
  }

  #flush(): void {
    this.#timer = undefined;
    for (const listener of this.listeners) {
      for (const kind of listener.kinds) if (this.#due.has(kind)) tell(listener, listChanged(kind));
    }
    this.#due.clear();
  }
}
