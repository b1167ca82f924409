import type { ConnectorView } from "../connector-contract.ts";
import type { Environment } from "../contracts/common.ts";
import type { Finding } from "../contracts/runtime.ts";

// SEAM (managed): for `doctor`, in the CLI's process. `connectors` is undefined when the runtime could not start.
export async function checkManaged(
  _env: Environment,
  _connectors: readonly ConnectorView[] | undefined,
): Promise<Finding[]> {
  return [];
}
