import type { catalogueEndpoints } from "../../contracts/catalogue.ts";
import type { Runtime } from "../../runtime.ts";
import type { Handlers } from "../handlers.ts";

// SEAM (lead)
export function catalogueRoutes(_runtime: Runtime): Handlers<typeof catalogueEndpoints> {
  return {} as Handlers<typeof catalogueEndpoints>;
}
