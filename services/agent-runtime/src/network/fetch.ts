import type { Dispatcher } from "undici";
import type { Environment } from "../contracts/common.ts";
import { isLoopback } from "./loopback.ts";

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

export type HttpRequest = (
  url: URL,
  options: Omit<Dispatcher.RequestOptions, "origin" | "path">,
) => Promise<Dispatcher.ResponseData>;

/** Outgoing HTTP honours the proxy variables except for loopback, and has no time limit. */
function dispatchers(env: Environment): (url: URL) => Promise<Dispatcher> {
  let made: Promise<{ direct: Dispatcher; proxied: Dispatcher }> | undefined;
  const noTimeLimit = { headersTimeout: 0, bodyTimeout: 0 };
  return async (url) => {
    made ??= import("./undici.ts").then(({ Agent, EnvHttpProxyAgent }) => ({
      direct: new Agent(noTimeLimit),
      proxied: new EnvHttpProxyAgent({
        ...noTimeLimit,
        httpProxy: env.http_proxy ?? env.HTTP_PROXY ?? "",
        httpsProxy: env.https_proxy ?? env.HTTPS_PROXY ?? "",
        noProxy: env.no_proxy ?? env.NO_PROXY ?? "",
      }),
    }));
    const { direct, proxied } = await made;
    return isLoopback(url.hostname) ? direct : proxied;
  };
}

/** It carries no credential of its own. */
export function createFetch(env: Environment): Fetch {
  const dispatcherFor = dispatchers(env);
  return async (url, init) => {
    const { fetch } = await import("./undici.ts");
    const headers = [...new Headers(init?.headers)];
    const dispatcher = await dispatcherFor(new URL(url));
    return fetch(url, { ...(init as object), headers, dispatcher }) as unknown as Response;
  };
}

/** Several times cheaper than `fetch`. It follows no redirect. */
export function createRequest(env: Environment): HttpRequest {
  const dispatcherFor = dispatchers(env);
  return async (url, options) =>
    (await dispatcherFor(url)).request({ ...options, origin: url.origin, path: url.pathname + url.search });
}
