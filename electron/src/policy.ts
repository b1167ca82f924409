import { isHttpsOrLoopback } from "@hushport/agent-runtime/network/loopback";

export const webPreferences = {
  contextIsolation: true,
  sandbox: true,
  nodeIntegration: false,
  webviewTag: false,
  webSecurity: true,
  allowRunningInsecureContent: false,
  // The spell checker would download dictionaries.
  spellcheck: false,
} as const;

export function isOwnPage(url: string, origin: string | undefined): boolean {
  return URL.canParse(url) && new URL(url).protocol === "http:" && new URL(url).origin === origin;
}

export function mayOpenInBrowser(url: string): boolean {
  return URL.canParse(url) && isHttpsOrLoopback(new URL(url));
}

/** Copy buttons need to write to the clipboard. Everything else is denied, reading it included. */
export function mayUse(permission: string, url: string, origin: string | undefined): boolean {
  return permission === "clipboard-sanitized-write" && isOwnPage(url, origin);
}
