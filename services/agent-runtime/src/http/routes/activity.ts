import type { activityEndpoints } from "../../contracts/activity.ts";
import type { Runtime } from "../../runtime.ts";
import type { Handlers } from "../handlers.ts";

export function activityRoutes({ activity }: Runtime): Handlers<typeof activityEndpoints> {
  return { "GET /api/agent/activity": async (filter) => ({ activity: await activity.latest(filter) }) };
}
