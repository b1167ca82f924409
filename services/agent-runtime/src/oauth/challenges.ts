import { isDeepStrictEqual } from "node:util";
import type { Connector } from "../connector-contract.ts";
import type { Events } from "../contracts/events.ts";
import type { Challenge } from "./challenge.ts";
import { fingerprintOf } from "./connector-auth.ts";
import { union } from "./grant.ts";

/** The challenges that only a person can answer, kept until one does. */
export class OpenChallenges {
  readonly #byId = new Map<string, { readonly server: string; readonly challenge: Challenge }>();

  constructor(private readonly events: Events) {}

  of(connector: Connector): Challenge | undefined {
    const open = this.#byId.get(connector.id);
    return open && open.server === fingerprintOf(connector) ? open.challenge : undefined;
  }

  /** Scopes add up, so that one sign-in answers every tool that has asked. */
  remember(connector: Connector, latest: Challenge): void {
    const earlier = this.of(connector);
    const challenge = { ...latest, scopes: union(earlier?.scopes, latest.scopes) };
    if (isDeepStrictEqual(challenge, earlier)) return;
    this.#byId.set(connector.id, { server: fingerprintOf(connector), challenge });
    if (!earlier) this.events.emit("grant", connector.id);
  }

  clear(id: string): void {
    if (this.#byId.delete(id)) this.events.emit("grant", id);
  }
}
