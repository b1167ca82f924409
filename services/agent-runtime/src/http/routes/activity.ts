import type { activityEndpoints } from "../../contracts/activity.ts";
import type { Runtime } from "../../runtime.ts";
import type { Handlers } from "../handlers.ts";

// SEAM (access)
export function activityRoutes(_runtime: Runtime): Handlers<typeof activityEndpoints> {
  return {} as Handlers<typeof activityEndpoints>;
}
