import { HushportError } from "../contracts/errors.ts";
import { isLoopback } from "../network/loopback.ts";

/** Any port passes, since a tunnel's near end has its own. */
export function refuseForeign(host: string | null = "", origin?: string | null): HushportError | undefined {
  const authority = (host ?? "").toLowerCase();
  if (!isLoopback(authority.replace(/:\d+$/, ""))) {
    return new HushportError("forbidden", "Hushport answers only to 127.0.0.1 and localhost.");
  }
  if (typeof origin === "string" && origin !== `http://${authority}`) {
    return new HushportError("forbidden", "Hushport does not answer pages of another origin.");
  }
  return undefined;
}

export const needsToken = (path: string): boolean => /^\/api\/agent(\/|$)/.test(path);

export function unauthorized(): HushportError {
  return new HushportError("unauthorized", "This needs the admin token or a browser session. Run `hushport open`.");
}

export function noSuchRoute(): HushportError {
  return new HushportError("not-found", "Hushport has no such route.");
}
