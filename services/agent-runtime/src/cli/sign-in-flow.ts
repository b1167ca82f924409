import type { LoginRequest } from "../contracts/sign-in.ts";
import type { Cli } from "./context.ts";

// SEAM (oauth): the whole sign-in at a terminal, for `login` and for a `call` that is challenged.
export async function signIn(
  _cli: Cli,
  _request: LoginRequest,
  _options: { readonly browser: boolean },
): Promise<void> {}
