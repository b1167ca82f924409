import type { ConnectorInput, Location } from "../connector-contract.ts";
import { HushportError } from "../contracts/errors.ts";
import { holdsCredential, markedParts } from "./credential-parts.ts";

const variableName = /^[^=\p{Cc}\p{Cs}]+$/u;
const headerName = /^[\w!#$%&'*+.^`|~-]+$/;
const framingHeader = /^(?:host|content-length|transfer-encoding|connection|keep-alive|upgrade|expect)$/i;
const headerText = /^[\t\x20-\x7e\x80-\xff]*$/;
const notForAProcess = /[\0\p{Cs}]/u;

function refuse(field: string, message: string): never {
  throw new HushportError("invalid-input", message, field);
}

/** A name that is refused is never quoted: it is often a whole `KEY=value` in the wrong box. */
export function checkKeys(location: Location, keys: readonly string[]): void {
  const seen = new Set<string>();
  for (const [index, key] of keys.entries()) {
    if (location === "env") {
      if (variableName.test(key)) continue;
      refuse(
        "env",
        `The name of variable ${index + 1} is empty, or holds = or a control character. Give the name alone.`,
      );
    }
    if (!headerName.test(key)) {
      refuse("headers", `The name of header ${index + 1} is not valid. Give the name alone, with no space or colon.`);
    }
    const field = `headers.${key}`;
    if (framingHeader.test(key)) refuse(field, `The header ${key} is set by the connection itself. Remove it.`);
    if (seen.has(key.toLowerCase())) refuse(field, `The header ${key} is given twice, in different case. Keep one.`);
    seen.add(key.toLowerCase());
  }
}

function holdsCredentialBesideProgram(command: string): boolean {
  if (!/\s|:\/\//.test(command)) return false;
  const words = command.trim().split(/\s+/).slice(1);
  return (
    markedParts(command).length > 0 ||
    words.some((word) => !/[/\\]|\.(?:exe|cmd|bat)$/i.test(word) && holdsCredential(word))
  );
}

/** Refuses what no process or request could carry. */
export function checkSendable(connector: ConnectorInput): void {
  const { transport, command = "", args = [], cwd = "", url, env = {}, headers = {}, passEnv = [] } = connector;
  if (transport === "stdio" && !command.trim()) refuse("command", "A stdio connector needs a command.");
  if (transport === "http" && !url) refuse("url", "An http connector needs a URL.");
  if (/^\s*[\w.-]+=|[/\\][A-Z][A-Z0-9_]*=/.test(command)) {
    refuse("command", "The command starts with a variable. Give the program alone, and the variable in env (--env).");
  }
  if (holdsCredentialBesideProgram(command)) {
    refuse("command", "The command holds a credential. Give the program alone, and the rest in args or env.");
  }
  if (!passEnv.every((name) => variableName.test(name))) {
    refuse("passEnv", "passEnv takes names alone. Put a variable with a value in env.");
  }
  const forTheProcess = [
    ...Object.entries({ command, cwd }),
    ...args.map((arg, index) => [`args.${index}`, arg] as const),
    ...Object.entries(env).map(([key, value]) => [`env.${key}`, value] as const),
  ];
  for (const [field, text] of forTheProcess) {
    if (notForAProcess.test(text)) refuse(field, `${field} holds a NUL or a broken character. Enter it again.`);
  }
  for (const [key, value] of Object.entries(headers)) {
    if (headerText.test(value)) continue;
    refuse(`headers.${key}`, `headers.${key} holds a line break or a character that HTTP cannot send. Enter it again.`);
  }
}
