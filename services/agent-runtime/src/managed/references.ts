import { HushportError } from "../contracts/errors.ts";

export const REFERENCE_RULE = "A reference is made of lower-case letters, digits and _";

export const isReference = (text: string): boolean => /^[a-z0-9_]+$/.test(text);
export const isOwnVariable = (text: string): boolean => /^HUSHPORT_[A-Z0-9_]+$/.test(text);

export const referenceVariable = (reference: string): string => `HUSHPORT_MCP_TOKEN_${reference.toUpperCase()}`;
export const flagVariable = (name: string): string => `MCP_${name.toUpperCase().replaceAll("-", "_")}_TOKEN`;
export const variableSource = (variable: string): string => `environment variable ${variable}`;

// What was typed is left out: it is often the token itself.
export const invalidReference = (): HushportError =>
  new HushportError(
    "invalid-reference",
    `${REFERENCE_RULE}. It names a token, and is not the token, a path or a variable.`,
  );

export function tokenFlaw(token: string): string | undefined {
  if (token.trim() === "") return "is empty or blank";
  if (/\p{Cc}/u.test(token)) return "holds a control character, such as a line break or a tab";
  if (/[\p{Cs}\uFFFD]/u.test(token)) return "is not valid UTF-8";
  return token.endsWith(" ") ? "ends with a space" : undefined;
}
