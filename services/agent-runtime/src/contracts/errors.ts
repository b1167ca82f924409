export const httpStatusOf = {
  "invalid-input": 400,
  unauthorized: 401,
  forbidden: 403,
  "not-found": 404,
  "method-not-allowed": 405,
  conflict: 409,
  exists: 409,
  managed: 409,
  "too-large": 413,
  internal: 500,
  "damaged-file": 500,
  "write-failed": 507,
  usage: 400,
  "runtime-unavailable": 503,
  "port-in-use": 500,
  "invalid-reference": 502,
  "secret-unavailable": 502,
  "broken-source": 502,
  "insecure-url": 502,
  "auth-required": 502,
  "auth-rejected": 502,
  "client-id-required": 400,
  "sign-in-failed": 502,
  disabled: 409,
  "missing-value": 409,
  "no-working-folder": 409,
  "command-not-found": 502,
  exited: 502,
  unreachable: 502,
  tls: 502,
  "not-mcp": 502,
  timeout: 504,
  "server-error": 502,
  cancelled: 409,
} as const;

export type ErrorCode = keyof typeof httpStatusOf;

/** The message names the cause and the fix, and never holds a stored value. */
export class HushportError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }

  toJSON(): { code: ErrorCode; message: string; field?: string } {
    return { code: this.code, message: this.message, ...(this.field && { field: this.field }) };
  }
}

/** A system error's code, such as ENOENT: unlike its message, it never quotes input. */
export function systemCode(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return "code" in error && typeof error.code === "string" ? error.code : systemCode(error.cause);
}

export function asHushportError(error: unknown): HushportError {
  if (error instanceof HushportError) return error;
  const kind = systemCode(error) ?? (error instanceof Error ? error.name : "unknown");
  return new HushportError("internal", `Hushport met an unexpected error (${kind}). Run \`hushport doctor\`.`);
}
