import { HushportError, systemCode } from "../contracts/errors.ts";
import type { Fetch } from "../network/fetch.ts";
import { isHttpsOrLoopback } from "../network/loopback.ts";
import { signInFailed } from "./failures.ts";

const ANSWER_BYTES = 1024 * 1024;
const ANSWER_MS = 30_000;

export function isOutage(status: number): boolean {
  return status >= 500 || status === 429;
}

export function outage(host: string, cause: string): HushportError {
  return new HushportError("unreachable", `Cannot reach the sign-in service at ${host} (${cause}). Try again later.`);
}

// The SDK tests answers with `instanceof Response`, which undici's own class fails.
async function readWhole({ body, status, headers }: Response, host: string): Promise<Response> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > ANSWER_BYTES) throw signInFailed(`${host} sent an OAuth answer larger than the limit of 1 MiB.`);
    chunks.push(chunk);
  }
  return new Response(bytes > 0 ? Buffer.concat(chunks) : null, { status, headers: [...headers] });
}

/**
 * The fetch for every OAuth request. It adds no header, and an outage fails as such, whatever its body claims.
 * Plain http beyond loopback is allowed only to read metadata from `serverOrigin`.
 */
export function issuerFetch(fetch: Fetch, serverOrigin?: string): Fetch {
  return async (address, init) => {
    const url = new URL(address);
    const isPost = init?.method === "POST";
    if (!isHttpsOrLoopback(url) && (isPost || url.origin !== serverOrigin)) {
      throw signInFailed("The server's OAuth metadata names an address that is not https. Tell the server's operator.");
    }
    const signal = init?.signal ?? AbortSignal.timeout(ANSWER_MS);
    try {
      const response = await readWhole(await fetch(url, { ...init, redirect: "manual", signal }), url.host);
      if (isPost && isOutage(response.status)) throw outage(url.host, `HTTP ${response.status}`);
      return response;
    } catch (error) {
      if (error instanceof HushportError) throw error;
      throw outage(url.host, signal.aborted ? "no answer in time" : (systemCode(error) ?? "network failure"));
    }
  };
}
