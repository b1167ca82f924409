import type { ConnectorInput } from "../../connector-contract.ts";
import { HushportError } from "../../contracts/errors.ts";
import { idFromName, suggestId } from "./connector-id.ts";
import type { FoundEntry } from "./find-entries.ts";
import { unwrapMcpRemote } from "./mcp-remote.ts";
import { Resolver } from "./resolver.ts";
import { namesVariables, readEntry, type ServerEntry } from "./server-entry.ts";
import { type Surroundings, WORKSPACE } from "./variables.ts";

export interface Draft {
  readonly input: ConnectorInput;
  /** What it lacks, in words for the report. */
  readonly lacks: readonly string[];
  /** Why it is disabled, when the entry itself was not. */
  readonly caution?: string;
}

const isAbsolute = (path: string): boolean => /^([\\/]|[a-z]:|\$\{workspaceFolder\})/i.test(path);

function workingFolder(written: string | undefined, { project, userHome }: Surroundings): string | undefined {
  if (written === undefined) return project;
  if (userHome && /^~([\\/]|$)/.test(written)) return userHome + written.slice(1);
  return isAbsolute(written) ? written : `${project ?? WORKSPACE}/${written}`.replace(/\/\.(?=\/|$)/, "");
}

function connectionOf(entry: ServerEntry, resolver: Resolver, around: Surroundings): Omit<ConnectorInput, "id"> {
  if (entry.url !== undefined) {
    const headers = resolver.values(entry.headers);
    return { transport: "http", url: resolver.url(entry.url), headers };
  }
  if (entry.command === undefined) throw new HushportError("invalid-input", "It has neither a command nor a url.");
  const cwd = workingFolder(entry.cwd && resolver.inline(entry.cwd, "cwd"), around);
  return {
    transport: "stdio",
    command: resolver.inline(entry.command, "command"),
    args: entry.args.map((arg) => resolver.withPlaceholders(arg)),
    ...(cwd && { cwd }),
    ...(entry.passEnv.length > 0 && { passEnv: entry.passEnv }),
  };
}

export function draftOf(found: FoundEntry, around: Surroundings): Draft {
  const written = readEntry(found.value);
  const unwrapped = unwrapMcpRemote(written);
  const entry = unwrapped ?? written;
  const variables = [...found.variables];
  if (unwrapped) variables.push("braced");
  if (namesVariables(found.value)) variables.push("editor");

  const resolver = new Resolver(entry, variables, around);
  const connection = connectionOf(entry, resolver, around);
  const lacks = resolver.lacks();
  const needs = resolver.neededKeys();
  const id = idFromName(found.name) || suggestId(entry);
  const input: ConnectorInput = {
    id,
    name: found.name.trim() === "" ? id : found.name,
    ...connection,
    env: resolver.env(),
    enabled: entry.enabled && !found.switchedOff && lacks.length === 0 && !entry.agentOnlyKey,
    ...(needs.length > 0 && { needs }),
    ...(entry.allowTools && { allowTools: entry.allowTools }),
    ...(entry.denyTools.length > 0 && { denyTools: entry.denyTools }),
    ...(around.project !== undefined && { project: around.project }),
  };
  const caution = entry.agentOnlyKey && `Hushport cannot apply its ${entry.agentOnlyKey} setting.`;
  return { input, lacks, caution };
}
