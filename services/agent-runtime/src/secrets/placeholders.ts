import type { Connector } from "../connector-contract.ts";

// SEAM (secrets): signatures are fixed, bodies are to be written.
export function usesWorkingFolder(_connector: Connector): boolean {
  return false;
}

/** Real values, for the spawner. Fails with no-working-folder. `env` includes every key of the connector's. */
export function fillLaunch(
  _connector: Connector,
  _workingFolder: string | undefined,
): { command: string; args: string[]; cwd: string | undefined; env: Record<string, string> } {
  throw new Error("seam");
}

/** Real values, for a request. */
export function fillRequest(_connector: Connector): { url: URL; headers: Record<string, string> } {
  throw new Error("seam");
}
