import { HushportError } from "../contracts/errors.ts";

export interface UrlText {
  readonly origin: string;
  readonly path: string;
  readonly query: string | undefined;
}

const urlText = /^(https?:\/\/[^/\\?#]+)([^?#]*)(?:\?([^#]*))?/i;

const refused = (reason: string): HushportError => new HushportError("invalid-input", reason, "url");

/** Checks a server's URL and splits it as typed, since `URL` would percent-encode its placeholders. */
export function splitServerUrl(typed: string): UrlText {
  const text = typed.trim().replace(" #", "%20#");
  const [, origin, path = "", query] = urlText.exec(text) ?? [];
  if (origin?.includes("@")) {
    throw refused("The URL holds a user name or password. Take it out, and send it in an Authorization header.");
  }
  if (origin?.includes("${")) throw refused("A placeholder may stand only in the URL's path or query.");
  if (!origin || /\p{Cc}|\p{Cs}/u.test(text) || !URL.canParse(text)) {
    throw refused("The URL is not valid. Write it in full, starting with https:// or http://.");
  }
  return { origin, path, query };
}
