import { createHash } from "node:crypto";
import * as Redacted from "effect/Redacted";
import type { Connector } from "../connector-contract.ts";
import { oncePer } from "../contracts/once-per.ts";
import { hiddenKeys } from "../secrets/hidden-values.ts";
import { fillRequest } from "../secrets/placeholders.ts";

/** What a challenge means. `if-published`: a sign-in where the server publishes OAuth metadata, else a refusal. */
export type Policy = "sign-in" | "if-published" | "static" | "never";

export const policyOf = oncePer(({ transport, headers, managed }: Connector): Policy => {
  const names = Object.keys(headers).map((name) => name.toLowerCase());
  if (transport !== "http" || managed?.authMode === "none") return "never";
  if (managed?.authMode === "static" || names.includes("authorization")) return "static";
  return names.length > 0 ? "if-published" : "sign-in";
});

export function maySignIn(connector: Connector): boolean {
  const policy = policyOf(connector);
  return policy === "sign-in" || policy === "if-published";
}

export const fingerprintOf = oncePer((connector: Connector) =>
  createHash("sha256").update(fillRequest(connector).url.href).digest("hex"),
);

/** Discovery leaves out the query, so that a server cannot repeat it in the `resource` that goes to its issuer. */
export function discoveryUrlOf(connector: Connector): URL {
  const { url } = fillRequest(connector);
  url.search = "";
  return url;
}

/** The key whose credential stands in this URL's path or query. A managed connector's URL is declared in the open. */
export function credentialIn(url: string, connector: Connector): string | undefined {
  if (connector.managed) return undefined;
  const afterOrigin = url.replace(/^[^/]*\/\/[^/?]*/, "");
  const holds = (text: string): boolean => afterOrigin.includes(text) || afterOrigin.includes(encodeURIComponent(text));
  return hiddenKeys(connector).find(
    ({ location, texts }) => location === "env" && texts.some((text) => holds(Redacted.value(text))),
  )?.key;
}
