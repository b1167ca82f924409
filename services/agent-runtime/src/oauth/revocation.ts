import { selectClientAuthMethod } from "@modelcontextprotocol/client";
import * as Redacted from "effect/Redacted";
import type { Secret } from "../connector-contract.ts";
import type { Fetch } from "../network/fetch.ts";
import type { Grant } from "./grant.ts";
import { issuerFetch } from "./issuer-fetch.ts";
import { clientInformationOf } from "./sdk-values.ts";

const REVOCATION_MS = 5_000;

/** RFC 7009, which the SDK lacks. Answers whether the issuer confirmed it for the token that lasts longest. */
export async function revoke({ revocation, tokens, client, issuer }: Grant, fetch: Fetch): Promise<boolean> {
  if (!revocation || !tokens) return false;
  const { endpoint, authMethods } = revocation;
  const information = clientInformationOf(client, issuer);
  const method = selectClientAuthMethod(information, [...authMethods]);
  const secret = information.client_secret ?? "";
  const signal = AbortSignal.timeout(REVOCATION_MS);

  async function post(token: Secret, hint: string): Promise<boolean> {
    const body = new URLSearchParams({ token: Redacted.value(token), token_type_hint: hint });
    const headers = new Headers({ "content-type": "application/x-www-form-urlencoded" });
    if (method === "client_secret_basic") headers.set("authorization", `Basic ${btoa(`${client.id}:${secret}`)}`);
    else body.set("client_id", client.id);
    if (method === "client_secret_post") body.set("client_secret", secret);
    return (await issuerFetch(fetch)(endpoint, { method: "POST", headers, body, signal })).ok;
  }

  const refreshRevoked = tokens.refresh && (await post(tokens.refresh, "refresh_token").catch(() => false));
  const accessRevoked = await post(tokens.access, "access_token").catch(() => false);
  return refreshRevoked ?? accessRevoked;
}
