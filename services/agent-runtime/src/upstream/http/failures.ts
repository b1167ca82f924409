import { HushportError, systemCode } from "../../contracts/errors.ts";
import { Refused } from "../link.ts";

const explanations: Readonly<Record<string, string>> = {
  ECONNREFUSED: "connection refused. Start the server, or check the URL's host and port",
  ENOTFOUND: "no such host. Check the URL, the network and the proxy variables",
  EAI_AGAIN: "the host's name cannot be looked up. Check the network and the proxy variables",
};

export function networkFailure(id: string, url: URL, error: unknown): HushportError {
  const code = systemCode(error) ?? "no answer";
  if (/CERT|TLS|SSL|UNABLE_TO_|EPROTO/.test(code)) {
    const fix = "Check that it serves https; for a private CA, set NODE_EXTRA_CA_CERTS and run `hushport restart`";
    return new HushportError("tls", `The TLS connection to ${id} at ${url.host} failed (${code}). ${fix}.`);
  }
  const explanation = explanations[code] ?? `the connection failed (${code}). Check the server and the network`;
  return new HushportError("unreachable", `Cannot reach ${id} at ${url.host}: ${explanation}.`);
}

export function statusFailure(id: string, status: number): HushportError {
  if (status >= 300 && status < 400) {
    const message = `The URL of ${id} redirects elsewhere, where its credentials may not go. Set it to the final URL.`;
    return new HushportError("not-mcp", message);
  }
  if (status === 403) {
    return new HushportError("auth-rejected", `The server of ${id} denied access (HTTP 403). Check its credentials.`);
  }
  if (status === 413) return new HushportError("too-large", `The server of ${id} refused the request as too large.`);
  if (status < 500 && status !== 429) return new Refused(id, status);
  return new HushportError("server-error", `The server of ${id} failed (HTTP ${status}). Try again later.`);
}

export const streamEnded = (id: string): HushportError =>
  new HushportError(
    "unreachable",
    `The server of ${id} closed the connection without an answer. The call may have run.`,
  );
