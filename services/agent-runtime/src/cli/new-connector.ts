import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { ConnectorInput } from "../connector-contract.ts";
import { HushportError } from "../contracts/errors.ts";

export type Server = Pick<ConnectorInput, "transport" | "url" | "command" | "args" | "cwd">;

export interface Setting {
  readonly location: "env" | "headers";
  readonly key: string;
  /** Absent when it is to be asked for. */
  readonly value?: string;
}

const usage = (reason: string): HushportError => new HushportError("usage", `${reason} See \`hushport add --help\`.`);
const isRelative = (path: string): boolean => !isAbsolute(path) && !/^(\$\{|~)/.test(path);

/** `folder` is the caller's, which relative paths mean; a runtime on another machine has no use for it. */
export function parseServer([first = "", ...args]: readonly string[], cwd?: string, folder?: string): Server {
  if (first.includes("://")) {
    if (args.length > 0 || cwd !== undefined) throw usage("A URL takes no arguments and no --cwd.");
    return { transport: "http", url: first };
  }
  const base = folder && (cwd && isRelative(cwd) ? resolve(folder, cwd) : cwd);
  if (!folder) return { transport: "stdio", command: first, args, cwd };
  const command = /[\\/]/.test(first) && isRelative(first) ? resolve(folder, first) : first;
  if (/^(localhost:\d+|[\w-]+(\.[\w-]+)+(:\d+)?\/)/.test(first) && !existsSync(command)) {
    throw usage("A URL starts with https:// or http://.");
  }
  const namesLocalFile = args.some((arg) => /[./\\]/.test(arg) && isRelative(arg) && existsSync(resolve(folder, arg)));
  return { transport: "stdio", command, args, cwd: base ?? (namesLocalFile ? folder : undefined) };
}

function parseEnv(text: string): Setting {
  const [, key, value] = /^([^=\s]+)(?:=(.*))?$/s.exec(text) ?? [];
  if (!key) throw usage("--env takes KEY=VALUE, or a bare KEY.");
  return { location: "env", key, value };
}

function parseHeader(text: string): Setting {
  const [, key, value] = /^\s*([\w!#$%&'*+.^`|~-]+)\s*(?::(.*))?$/s.exec(text) ?? [];
  if (!key) throw usage("--header takes 'Name: value', or a bare Name.");
  return { location: "headers", key, value: value?.trim() };
}

export function parseSettings(env: readonly string[] = [], headers: readonly string[] = []): Setting[] {
  const settings = [...env.map(parseEnv), ...headers.map(parseHeader)];
  const names = settings.map(({ location, key }) => (location === "env" ? `=${key}` : key.toLowerCase()));
  if (new Set(names).size < names.length) throw usage("The same --env or --header name is given twice.");
  return settings;
}
