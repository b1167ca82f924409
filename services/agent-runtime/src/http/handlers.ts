import type { Endpoint, Input, Output, StreamEndpoint } from "../contracts/api.ts";

export interface Exchange<E extends Endpoint> {
  /** Aborts when the caller goes away. */
  readonly signal: AbortSignal;
  /** Writes one line of a `stream` endpoint, whose answer ends when its handler does. */
  emit(line: Output<E>): void;
}

type Answer<E extends Endpoint> = E extends StreamEndpoint ? Promise<void> : Output<E> | Promise<Output<E>>;

/** A handler gets decoded input, and fails by throwing a HushportError. */
export type Handlers<Table> = {
  readonly [E in keyof Table & Endpoint]: (input: Input<E>, exchange: Exchange<E>) => Answer<E>;
};
