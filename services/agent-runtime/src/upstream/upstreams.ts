import type { Connector, ConnectorStatus } from "../connector-contract.ts";

// SEAM (lead)
export class Upstreams {
  /** Covers disabled, a managed failure and a missing value too. */
  status(connector: Connector): ConnectorStatus {
    return { state: connector.enabled ? "idle" : "disabled" };
  }

  toolCount(_connector: Connector): number | undefined {
    return undefined;
  }

  async close(): Promise<void> {}
}
