import type { Environment } from "../contracts/common.ts";
import { isLoopback } from "./loopback.ts";

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

async function load(env: Environment): Promise<Fetch> {
  const { Agent, EnvHttpProxyAgent, fetch } = await import("./undici.ts");
  const noTimeLimit = { headersTimeout: 0, bodyTimeout: 0 };
  const direct = new Agent(noTimeLimit);
  const proxied = new EnvHttpProxyAgent({
    ...noTimeLimit,
    httpProxy: env.http_proxy ?? env.HTTP_PROXY ?? "",
    httpsProxy: env.https_proxy ?? env.HTTPS_PROXY ?? "",
    noProxy: env.no_proxy ?? env.NO_PROXY ?? "",
  });
  return (url, init) => {
    const dispatcher = isLoopback(new URL(url).hostname) ? direct : proxied;
    const headers = [...new Headers(init?.headers)];
    return fetch(url, { ...(init as object), headers, dispatcher }) as unknown as Promise<Response>;
  };
}

/** A fetch that carries no credential, honours the proxy variables except for loopback, and has no time limit. */
export function createFetch(env: Environment): Fetch {
  let loaded: Promise<Fetch> | undefined;
  return async (url, init) => {
    loaded ??= load(env);
    return (await loaded)(url, init);
  };
}
