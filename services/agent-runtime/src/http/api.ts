import { type Endpoint, endpoints } from "../contracts/api.ts";
import { HushportError } from "../contracts/errors.ts";
import { version } from "../contracts/version.ts";
import type { Runtime } from "../runtime.ts";
import { Admission } from "./admission.ts";
import { readInput } from "./api-input.ts";
import { errorResponse, jsonResponse, streamResponse } from "./api-output.ts";
import { reportFault } from "./faults.ts";
import { needsToken, noSuchRoute, refuseForeign, unauthorized } from "./guards.ts";
import type { Exchange, Handlers } from "./handlers.ts";
import { activityRoutes } from "./routes/activity.ts";
import { agentRoutes } from "./routes/agents.ts";
import { catalogueRoutes } from "./routes/catalogue.ts";
import { connectorRoutes } from "./routes/connectors.ts";
import { movingRoutes } from "./routes/moving.ts";
import { runtimeRoutes } from "./routes/runtime.ts";
import { signInRoutes } from "./routes/sign-in.ts";
import { toolReviewRoutes } from "./routes/tool-review.ts";
import type { HostFacts } from "./status.ts";

type AnyHandler = (input: unknown, exchange: Exchange<Endpoint>) => unknown;

function endpointOf(method: string, path: string): Endpoint {
  const named = `${method} ${path}`;
  if (Object.hasOwn(endpoints, named)) return named as Endpoint;
  const others = Object.keys(endpoints).flatMap((key) => (key.split(" ")[1] === path ? key.split(" ", 1) : []));
  if (others.length === 0) throw noSuchRoute();
  throw new HushportError("method-not-allowed", `This route takes ${others.join(", ")}.`);
}

/** One handler for every endpoint and /api/desktop-health, with the Host, Origin and token checks. */
export async function createApi(
  runtime: Runtime,
  host: HostFacts,
  shared?: Admission,
): Promise<(request: Request) => Promise<Response>> {
  const admission = shared ?? (await Admission.open(runtime.paths, host.adminToken));
  const handlers: Handlers<typeof endpoints> = {
    ...connectorRoutes(runtime),
    ...catalogueRoutes(runtime),
    ...signInRoutes(runtime),
    ...toolReviewRoutes(runtime),
    ...agentRoutes(runtime, host.url),
    ...activityRoutes(runtime),
    ...movingRoutes(runtime, host.url),
    ...runtimeRoutes(runtime, host, admission),
  };

  async function answer(request: Request): Promise<Response> {
    const { headers, method, signal } = request;
    const url = new URL(request.url);
    const refusal = refuseForeign(headers.get("host") ?? url.host, headers.get("origin"));
    if (refusal) throw refusal;
    if (url.pathname === "/api/desktop-health") return jsonResponse({ ok: true, version });
    if (needsToken(url.pathname) && !admission.admits(headers.get("authorization"))) throw unauthorized();
    const endpoint = endpointOf(method, url.pathname);
    const input = await readInput(endpoint, request, url);
    const handle = handlers[endpoint] as AnyHandler;
    if ("stream" in endpoints[endpoint]) return streamResponse(async (exchange) => handle(input, exchange), signal);
    return jsonResponse(await handle(input, { signal, emit: () => undefined }));
  }

  return (request) =>
    answer(request).catch((error) => {
      if (!(error instanceof HushportError) && !request.signal.aborted) reportFault(runtime, error);
      return errorResponse(error);
    });
}
