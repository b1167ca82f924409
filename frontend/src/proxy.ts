import { type NextRequest, NextResponse } from "next/server";

const policy = (nonce: string): string =>
  [
    "default-src 'none'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'`,
    "style-src 'self'",
    "img-src 'self' data:",
    "media-src data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; ");

export function proxy(request: NextRequest): NextResponse {
  const value = policy(btoa(crypto.randomUUID()));
  // Next.js takes the nonce for its scripts from the request's copy of the header.
  const headers = new Headers(request.headers);
  headers.set("content-security-policy", value);
  return NextResponse.next({
    request: { headers },
    headers: { "content-security-policy": value, "referrer-policy": "no-referrer" },
  });
}

export const config = { matcher: "/((?!api/|_next/static/).*)" };
