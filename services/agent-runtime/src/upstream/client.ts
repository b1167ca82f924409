import { createHash } from "node:crypto";
import type { Connector } from "../connector-contract.ts";
import type { Environment, JsonObject } from "../contracts/common.ts";
import { isObject, type Message } from "../protocol/json-rpc.ts";
import type { Era } from "../protocol/revisions.ts";

/** One set of client capabilities. */
export interface Profile {
  readonly key: string;
  readonly capabilities: JsonObject;
}

/** Whose connections these are, and what their servers inherit. */
export interface Owner {
  readonly key: string;
  readonly env?: Environment;
  readonly inheritsAll?: boolean;
  readonly folder?: string;
}

/** Where a client works. */
export interface Place {
  readonly key: string;
  readonly folder: string | undefined;
  /** The answer to `roots/list`, for a client that cannot be asked. */
  readonly fixedRoots?: JsonObject;
}

type Ask = (method: string, params: JsonObject | undefined, signal?: AbortSignal) => Promise<JsonObject>;

/** An agent's session, or the person, as connections see it. */
export interface Client {
  readonly owner: Owner;
  readonly profile: Profile;
  readonly era: Era;
  /** An open stream keeps its connections past the default idle time. */
  readonly isListening: boolean;
  /** The resource URIs that it follows, by connector. */
  readonly subscriptions: ReadonlyMap<string, ReadonlySet<string>>;
  firstEraFor(connector: Connector): Era;
  readonly roots: {
    /** If so, it keeps no connection from one call to the next. */
    readonly varyByCall: boolean;
    placeFor(connector: Connector, caller: Caller | undefined): Promise<Place>;
  };
  notify(connectorId: string, message: Message): void;
  ask: Ask;
}

/** One request of a client's. It is lighter than an AbortSignal, which would cost more than the call's routing. */
export interface Caller {
  readonly client: Client;
  readonly logLevel: string | undefined;
  readonly isCancelled: boolean;
  onCancel: (() => void) | undefined;
  notify(message: Message): void;
  ask: Ask;
}

export function digestOf(value: unknown): string {
  const sortKeys = (_key: string, child: unknown): unknown =>
    isObject(child) ? Object.fromEntries(Object.entries(child).sort(([a], [b]) => (a < b ? -1 : 1))) : child;
  return createHash("sha256").update(JSON.stringify(value, sortKeys)).digest("hex").slice(0, 24);
}

export function profileOf(capabilities: JsonObject): Profile {
  return { key: digestOf(capabilities), capabilities };
}

export const plainProfile: Profile = profileOf({});
