import type { Connector, ConnectorInput } from "./connector-contract.ts";
import { HushportError } from "./contracts/errors.ts";
import type { Events } from "./contracts/events.ts";
import type { Paths } from "./storage/paths.ts";

// SEAM (secrets): signatures are fixed, bodies are to be written.
export class ConnectorsService {
  static async open(_paths: Paths, _events: Events, _managed: readonly Connector[]): Promise<ConnectorsService> {
    return new ConnectorsService();
  }

  /** Effective connectors. The array, and each connector, stays the same object until it changes. */
  list(): readonly Connector[] {
    return [];
  }

  find(_id: string): Connector | undefined {
    return undefined;
  }

  get(_id: string): Connector {
    throw new HushportError("not-found", "No connector has that id. Run `hushport list`.");
  }

  shadowsUserConnector(_id: string): boolean {
    return false;
  }

  /** What `save` would store for a new connector, or the error that it would raise. It stores nothing. */
  preview(_input: ConnectorInput): Connector {
    throw new Error("seam");
  }

  /** Saves all or none, in one write, then emits `connector` for each that changed. */
  async save(..._inputs: readonly ConnectorInput[]): Promise<void> {}

  async remove(_id: string): Promise<void> {}
}
