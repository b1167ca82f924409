import type { Connector } from "../connector-contract.ts";
import { HushportError } from "../contracts/errors.ts";
import { FIXED_REDIRECT_URI } from "../contracts/sign-in.ts";
import { policyOf } from "./connector-auth.ts";

export function signInFailed(reason: string): HushportError {
  return new HushportError("sign-in-failed", reason);
}

export function authRequired(id: string, stepUp: boolean): HushportError {
  const need = stepUp ? "needs more permissions than it was given" : "needs a sign-in";
  return new HushportError("auth-required", `${id} ${need}. Run \`hushport login ${id}\`, then try again.`);
}

export function authRejected(connector: Connector, status: number): HushportError {
  const { id, managed, headers } = connector;
  const reject = (message: string): HushportError => new HushportError("auth-rejected", message);
  if (policyOf(connector) === "never") {
    return reject(
      `${id} asks for credentials (HTTP ${status}), but its auth mode in settings.yaml is none. Change it.`,
    );
  }
  const refused = managed ? "token" : `headers (${Object.keys(headers).join(", ")})`;
  return reject(`The server refused the ${refused} of ${id} (HTTP ${status}). Replace the credential.`);
}

export function doesNotSignIn(connector: Connector): HushportError {
  const { id, transport } = connector;
  const reason =
    policyOf(connector) === "static"
      ? "it has a static Authorization header or token. Remove that to use OAuth"
      : transport === "stdio"
        ? "it is a local command. Give it its key in env"
        : "its auth mode in settings.yaml is none";
  return new HushportError("invalid-input", `${id} does not sign in: ${reason}.`);
}

export function clientIdRequired(id: string): HushportError {
  return new HushportError(
    "client-id-required",
    `The issuer of ${id} does not register clients by itself. Register an app there with the redirect URI ` +
      `${FIXED_REDIRECT_URI}, and give its id: \`hushport login ${id} --client-id ID\`.`,
    "clientId",
  );
}
