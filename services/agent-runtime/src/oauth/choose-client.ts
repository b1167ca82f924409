import * as Redacted from "effect/Redacted";
import { HushportError } from "../contracts/errors.ts";
import { FIXED_REDIRECT_URI, type LoginRequest } from "../contracts/sign-in.ts";
import { type Client, covers } from "./grant.ts";

function isDocumentUrl(text: string): boolean {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url?.protocol === "https:" && url.pathname !== "/" && !url.username && !url.password && !url.hash;
}

/** The client that the person named. Blank fields count as left out, and space from a paste is dropped. */
export function namedClient(request: LoginRequest): Client | undefined {
  const [id, secret, document] = [request.clientId, request.clientSecret, request.clientMetadataUrl].map((text) =>
    text?.trim(),
  );
  for (const [field, text] of Object.entries({ clientId: id, clientSecret: secret })) {
    if (text && !/^[\x20-\x7e]+$/.test(text)) {
      throw new HushportError("invalid-input", `${field}: Use printable ASCII characters on one line`, field);
    }
  }
  if (secret && !id) throw new HushportError("invalid-input", "clientId: Required with a client secret", "clientId");
  if (document && !isDocumentUrl(document)) {
    throw new HushportError("invalid-input", "clientMetadataUrl: Use an https URL with a path", "clientMetadataUrl");
  }
  const redirectUri = FIXED_REDIRECT_URI;
  if (id) return { kind: "entered", id, secret: secret ? Redacted.make(secret) : undefined, redirectUri };
  return document ? { kind: "document", id: document, redirectUri } : undefined;
}

interface Choice {
  readonly named: Client | undefined;
  /** From the grant, when that is of the same issuer. */
  readonly stored: Client | undefined;
  readonly takesDocuments: boolean;
  readonly scopes: readonly string[];
}

/** Undefined means that a new one must be registered. */
export function chooseClient({ named, stored, takesDocuments, scopes }: Choice): Client | undefined {
  return [named, stored].find(
    (client) => client && (client.kind !== "document" || takesDocuments) && covers(client.scopes ?? scopes, scopes),
  );
}
