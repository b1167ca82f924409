import { HushportError } from "../contracts/errors.ts";
import { version } from "../contracts/version.ts";
import { isHttpsOrLoopback } from "../network/loopback.ts";
import type { RuntimeLink } from "./runtime-link.ts";

/** The runtime that --url names. Its token is the one that the person gave for it, so no proof is asked. */
export async function remoteLink(address: string, token: string | undefined): Promise<RuntimeLink> {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !isHttpsOrLoopback(url) || url.username || url.password) {
    const message = "--url takes the near end of a tunnel, such as http://127.0.0.1:4874, or an https address.";
    throw new HushportError("usage", message);
  }
  if (!token || !/^[!-~]+$/.test(token.trim())) {
    throw new HushportError(
      "usage",
      "--url needs HUSHPORT_ADMIN_TOKEN: the adminToken in that runtime's runtime.json.",
    );
  }
  const { request } = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  const authorization = `Bearer ${token.trim()}`;
  return {
    url: url.origin,
    version,
    request: async (method, path, headers) =>
      request(url.origin + path, { method, headers: { ...headers, authorization }, agent: false }),
  };
}
