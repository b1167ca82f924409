import type { Connector } from "../connector-contract.ts";
import { HushportError } from "../contracts/errors.ts";
import { isHttpsOrLoopback } from "../network/loopback.ts";
import { sealValues } from "../secrets/declaration.ts";
import { moveCredentials } from "../secrets/move-credentials.ts";
import type { DeclaredServer } from "./declarations.ts";
import type { Resolution } from "./token-resolver.ts";

function refusal(server: DeclaredServer, hasToken: boolean): HushportError | undefined {
  if (server.withheld) {
    const cause = "The URL given to --mcp-server held a credential, so it was not recorded";
    return new HushportError("secret-unavailable", `${cause}. Run \`hushport serve\` with that flag again.`);
  }
  if (!hasToken || server.allowHttp || isHttpsOrLoopback(new URL(server.url))) return undefined;
  const fix = "Use https, or give its entry in settings.yaml allow_http: true";
  return new HushportError("insecure-url", `A token is not sent over plain http beyond loopback. ${fix}.`);
}

export function managedConnector(server: DeclaredServer, resolution: Resolution): Connector {
  const { name, source, declaredIn, allowHttp } = server;
  const { tokens, tokenSources } = resolution;
  const failure = resolution.failure ?? refusal(server, tokens.length > 0);
  const authMode = failure || tokens.length > 0 ? "static" : server.authMode;
  const { url, env } = moveCredentials({ url: server.url });
  return {
    id: name,
    name,
    transport: "http",
    url,
    enabled: true,
    env: sealValues(env),
    headers: {},
    revision: 1,
    source,
    managed: { declaredIn, authMode, allowHttp, tokenSources, ...(failure ? { tokens: [], failure } : { tokens }) },
  };
}
