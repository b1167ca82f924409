import type { movingEndpoints } from "../../contracts/moving.ts";
import type { Runtime } from "../../runtime.ts";
import type { Handlers } from "../handlers.ts";

// SEAM (moving)
export function movingRoutes(_runtime: Runtime, _url: string): Handlers<typeof movingEndpoints> {
  return {} as Handlers<typeof movingEndpoints>;
}
