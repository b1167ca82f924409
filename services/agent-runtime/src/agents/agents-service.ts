import type { Events } from "../contracts/events.ts";
import type { ManagedAgent } from "../contracts/managed.ts";
import type { Paths } from "../storage/paths.ts";

/** Immutable: a change makes a new object. */
export interface Agent {
  readonly name: string;
  readonly allow?: readonly string[];
  readonly search: boolean;
  /** Secret, the same after a restart, and different for an agent made again under this name. */
  readonly identity: string;
}

// SEAM (access): signatures are fixed, bodies are to be written.
export class AgentsService {
  static async open(_paths: Paths, _events: Events, _managed: readonly ManagedAgent[]): Promise<AgentsService> {
    return new AgentsService();
  }

  /** On the hot path. */
  authenticate(_token: string): Agent | undefined {
    return undefined;
  }

  /** Undefined once revoked. */
  find(_name: string): Agent | undefined {
    return undefined;
  }

  /** On the hot path: notes the time for `lastSeen`. */
  seen(_name: string): void {}

  /** For a bridge: creates the agent on first use, and fails with forbidden for one that was revoked. */
  async admit(_name: string): Promise<Agent> {
    throw new Error("seam");
  }

  /** For setup, a person's own decision: creates the agent or lifts its revocation, and keeps its patterns. */
  async enrol(_name: string): Promise<void> {}

  /** For `setup --http`: enrols the agent and gives it a new token in place of any old one. */
  async issueToken(_name: string): Promise<string> {
    throw new Error("seam");
  }

  async close(): Promise<void> {}
}
