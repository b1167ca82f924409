import type { Connector } from "../connector-contract.ts";
import type { Agent } from "./agents-service.ts";

// SEAM (access): signatures are fixed, bodies are to be written.
/** Whether any pattern could match something of this connector. */
export function mayReach(_agent: Agent, _connector: Connector): boolean {
  return true;
}

/** The connector's own `allowTools` and `denyTools`. */
export function isToolOn(_connector: Connector, _tool: string): boolean {
  return true;
}

/** The agent's patterns and the connector's own filter. */
export function mayUseTool(_agent: Agent, _connector: Connector, _tool: string): boolean {
  return true;
}

/** Prompts, resources and instructions need the whole connector: `ID` or `ID.*`. */
export function mayUseWhole(_agent: Agent, _connector: Connector): boolean {
  return true;
}
