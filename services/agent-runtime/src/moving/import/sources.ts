import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parseEnv } from "node:util";
import type { JsonObject } from "../../contracts/common.ts";
import { HushportError } from "../../contracts/errors.ts";
import { limits } from "../../contracts/limits.ts";
import { type KnownAgent, knownAgents } from "../agent-table.ts";
import { agentFiles, type Caller } from "../caller.ts";
import { readConfigFile } from "../config-file.ts";
import { type FoundEntry, findEntries } from "../formats/find-entries.ts";
import { parseConfig, parseSnippet, valueAt } from "../formats/parse-config.ts";
import { repeatedKeys } from "../formats/repeated-keys.ts";
import type { Surroundings } from "../formats/variables.ts";

/** Above the limit on connectors, since entries may repeat one server. */
const MAX_ENTRIES = 5 * limits.connectors;

/** An entry with where it came from. */
export interface SourcedEntry extends FoundEntry {
  readonly from: string;
  readonly around: Surroundings;
  /** Set for an entry that a later one of the same name replaces. */
  readonly replacedLine?: number;
}

function surroundings({ env, home, platform }: Caller, folder: string, project?: string): Surroundings {
  const windows = platform === "win32";
  const read = (base: string, path: string): string | undefined => {
    try {
      return readConfigFile(
        resolve(
          base,
          path.replace(/^~(?=[\\/])/, () => home),
        ),
      )?.text;
    } catch {
      return undefined;
    }
  };
  return {
    windows,
    userHome: home,
    project,
    variable: (name) => {
      const key = Object.keys(env).find((other) =>
        windows ? other.toLowerCase() === name.toLowerCase() : other === name,
      );
      return key && env[key];
    },
    file: (path) => read(folder, path),
    envFile: (path) => {
      const text = read(project ?? folder, path) ?? read(folder, path);
      return text === undefined ? undefined : (parseEnv(text) as Record<string, string>);
    },
  };
}

function switchesBeside(path: string, agent: KnownAgent | undefined): JsonObject {
  if (!agent?.switchesFile) return {};
  const file = join(dirname(path), agent.switchesFile);
  return parseConfig(readConfigFile(file)?.text ?? "", "json", file);
}

function sourced(
  found: readonly FoundEntry[],
  caller: Caller,
  from: string,
  folder: string,
  switches = {},
): SourcedEntry[] {
  if (found.length > MAX_ENTRIES) {
    const limit = limits.connectors.toLocaleString("en-US");
    throw new HushportError("too-large", `${from} has ${found.length} servers. The limit is ${limit} connectors.`);
  }
  return found.map((entry) => ({
    ...entry,
    switchedOff: entry.switchedOff || valueAt(switches, [entry.name.toLowerCase().trim(), "enabled"]) === false,
    from,
    around: surroundings(caller, folder, entry.project),
  }));
}

export function agentEntries(agent: KnownAgent, caller: Caller, path: string, root?: JsonObject): SourcedEntry[] {
  const config = root ?? parseConfig(readConfigFile(path)?.text ?? "", agent.syntax, path);
  return sourced(findEntries(config, agent), caller, agent.name, dirname(path), switchesBeside(path, agent));
}

function withRepeated(entries: SourcedEntry[], text: string): SourcedEntry[] {
  const [first] = entries;
  if (!first) return entries;
  return [
    ...entries,
    ...repeatedKeys(text, entries).map(({ name, line }) => ({ ...first, name, value: undefined, replacedLine: line })),
  ];
}

export function discoveredEntries(agent: KnownAgent, caller: Caller, path: string): SourcedEntry[] {
  const text = readConfigFile(path)?.text ?? "";
  return withRepeated(agentEntries(agent, caller, path, parseConfig(text, agent.syntax, path)), text);
}

function ownerOf(path: string, caller: Caller): { agent?: KnownAgent; project?: string } {
  const userLevel = knownAgents.find((agent) => agentFiles(agent, caller).existing.includes(path));
  if (userLevel) return { agent: userLevel };
  for (const agent of knownAgents) {
    const ending = agent.projectFiles?.find((file) => path.replaceAll("\\", "/").endsWith(`/${file}`));
    if (ending) return { agent, project: resolve(path.slice(0, -ending.length)) };
  }
  const isInARepository = /^opencode\.jsonc?$/.test(basename(path)) && existsSync(join(dirname(path), ".git"));
  return isInARepository ? { project: dirname(path) } : {};
}

function atLeastOne(found: FoundEntry[], label: string): FoundEntry[] {
  if (found.length > 0) return found;
  throw new HushportError("invalid-input", `Found no server in ${label}. A server needs a command or a url.`);
}

export function fileEntries(named: string, caller: Caller): SourcedEntry[] {
  const path = resolve(caller.cwd, named);
  const file = readConfigFile(path);
  if (!file) throw new HushportError("not-found", `There is no file at ${path}.`);
  const root = parseSnippet(file.text, path);
  const { agent, project } = ownerOf(path, caller);
  const known = agent ? findEntries(root, agent) : [];
  const found = known.length > 0 ? known : atLeastOne(findEntries(root), path);
  const entries = found.map((entry) => ({ ...entry, project: entry.project ?? project }));
  return withRepeated(sourced(entries, caller, path, dirname(path), switchesBeside(path, agent)), file.text);
}

export function textEntries(text: string, caller: Caller): SourcedEntry[] {
  const label = "the pasted text";
  const found = atLeastOne(findEntries(parseSnippet(text.replace(/^\uFEFF/, ""), label)), label);
  return withRepeated(sourced(found, caller, "pasted text", caller.cwd), text);
}
