import { extractWWWAuthenticateParams } from "@modelcontextprotocol/client";
import { scopeList } from "./grant.ts";

export interface Challenge {
  readonly status: 401 | 403;
  readonly resourceMetadataUrl: string | undefined;
  readonly scopes: readonly string[];
}

// The SDK reads a Bearer challenge only when it is the header's first.
function fromBearerOn(header: string): string {
  const unquoted = header.replace(/"(?:[^"\\]|\\.)*"/g, (quoted) => "_".repeat(quoted.length));
  const start = unquoted.search(/(?<=^|,)\s*bearer\s/i);
  return start === -1 ? "" : header.slice(start);
}

export function challengeOf({ status, headers }: Response): Challenge | undefined {
  const bearer = { "www-authenticate": fromBearerOn(headers.get("www-authenticate") ?? "") };
  const { error, scope, resourceMetadataUrl } = extractWWWAuthenticateParams(new Response(null, { headers: bearer }));
  if (status !== 401 && !(status === 403 && error === "insufficient_scope")) return undefined;
  return { status, resourceMetadataUrl: resourceMetadataUrl?.href, scopes: scopeList(scope) };
}
