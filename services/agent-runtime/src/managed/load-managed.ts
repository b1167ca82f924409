import type { Connector } from "../connector-contract.ts";
import type { Environment } from "../contracts/common.ts";
import type { ManagedAgent, ServeFlags, StartKind } from "../contracts/managed.ts";
import type { Paths } from "../storage/paths.ts";

export interface ManagedRequest {
  readonly env: Environment;
  readonly paths: Paths;
  readonly kind: StartKind;
  /** Given for `serve`. The other kinds reuse the file and servers that the last `serve` recorded. */
  readonly flags?: ServeFlags;
}

export interface Managed {
  readonly connectors: readonly Connector[];
  readonly agents: readonly ManagedAgent[];
  /** The host prints each once, to stderr and the log. */
  readonly warnings: readonly string[];
  /** The host calls this once it listens, so that a start that fails changes nothing. */
  remember(): Promise<void>;
}

// SEAM (managed): signatures are fixed, bodies are to be written. Called under the lock, once for each start.
export async function loadManaged(_request: ManagedRequest): Promise<Managed> {
  return { connectors: [], agents: [], warnings: [], remember: async () => {} };
}
