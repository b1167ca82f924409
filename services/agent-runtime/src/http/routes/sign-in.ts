import type { signInEndpoints } from "../../contracts/sign-in.ts";
import type { Runtime } from "../../runtime.ts";
import type { Handlers } from "../handlers.ts";

// SEAM (oauth)
export function signInRoutes(_runtime: Runtime): Handlers<typeof signInEndpoints> {
  return {} as Handlers<typeof signInEndpoints>;
}
