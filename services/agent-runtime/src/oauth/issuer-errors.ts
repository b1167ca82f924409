import {
  IssuerMismatchError,
  OAuthError,
  OAuthErrorCode,
  RegistrationRejectedError,
} from "@modelcontextprotocol/client";
import { HushportError } from "../contracts/errors.ts";
import { clientIdRequired, signInFailed } from "./failures.ts";

const standardCodes: readonly string[] = Object.values(OAuthErrorCode);

/** The SDK's messages quote what the issuer sent, which may repeat a code or a secret: none is passed on. */
function explain(id: string, error: unknown): HushportError {
  if (error instanceof HushportError) return error;
  if (error instanceof IssuerMismatchError) {
    const source = error.kind === "metadata" ? "OAuth metadata" : "answer to the sign-in";
    return signInFailed(`The ${source} of ${id} does not name the expected issuer. Tell the server's operator.`);
  }
  if (error instanceof RegistrationRejectedError) return clientIdRequired(id);
  if (error instanceof OAuthError) {
    const code = standardCodes.includes(error.code) ? ` (${error.code})` : "";
    return signInFailed(`The issuer of ${id} refused the request${code}. Run \`hushport login ${id}\` to try again.`);
  }
  return signInFailed(`The issuer of ${id} sent an answer that is not valid OAuth. Tell the server's operator.`);
}

export function explaining<T>(id: string, work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    throw explain(id, error);
  });
}
