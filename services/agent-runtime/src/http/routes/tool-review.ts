import type { toolReviewEndpoints } from "../../contracts/tool-review.ts";
import type { Runtime } from "../../runtime.ts";
import type { Handlers } from "../handlers.ts";

// SEAM (access)
export function toolReviewRoutes(_runtime: Runtime): Handlers<typeof toolReviewEndpoints> {
  return {} as Handlers<typeof toolReviewEndpoints>;
}
