import type { agentEndpoints } from "../../contracts/agent.ts";
import type { Runtime } from "../../runtime.ts";
import type { Handlers } from "../handlers.ts";

// SEAM (access)
export function agentRoutes(_runtime: Runtime, _url: string): Handlers<typeof agentEndpoints> {
  return {} as Handlers<typeof agentEndpoints>;
}
