import type { Runtime } from "../runtime.ts";

// SEAM (host): the signature is fixed. One handler for every endpoint and /api/desktop-health, with the Host,
// Origin and token checks. Route tests call publishApi(await createApi(await openRuntime(env), ...)).
export async function createApi(
  _runtime: Runtime,
  _host: { readonly url: string; readonly adminToken: string },
): Promise<(request: Request) => Promise<Response>> {
  throw new Error("seam");
}
