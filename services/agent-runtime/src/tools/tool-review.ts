import type { Connector } from "../connector-contract.ts";
import type { Tool } from "../contracts/catalogue.ts";
import type { Events } from "../contracts/events.ts";
import type { Paths } from "../storage/paths.ts";

// SEAM (access): signatures are fixed, bodies are to be written. `profile` names one set of client capabilities.
export class ToolReview {
  static async open(_paths: Paths, _events: Events): Promise<ToolReview> {
    return new ToolReview();
  }

  /** Called with every list that a server gives, already scrubbed, before any agent sees it. */
  async observe(_id: string, _profile: string, _tools: readonly Tool[]): Promise<void> {}

  isHeld(_connector: Connector, _profile: string, _tool: string): boolean {
    return false;
  }

  changedCount(_connector: Connector): number {
    return 0;
  }

  async forget(_id: string): Promise<void> {}
}
