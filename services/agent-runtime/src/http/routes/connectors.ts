import type { connectorEndpoints } from "../../connector-contract.ts";
import type { Runtime } from "../../runtime.ts";
import type { Handlers } from "../handlers.ts";

// SEAM (secrets)
export function connectorRoutes(_runtime: Runtime): Handlers<typeof connectorEndpoints> {
  return {} as Handlers<typeof connectorEndpoints>;
}
