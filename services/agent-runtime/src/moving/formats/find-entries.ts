import type { JsonObject } from "../../contracts/common.ts";
import { isObject } from "../../protocol/json-rpc.ts";
import { type KnownAgent, knownAgent, knownAgents } from "../agent-table.ts";
import { valueAt } from "./parse-config.ts";
import type { VariableSyntax } from "./variables.ts";

export interface FoundEntry {
  /** Empty for a single entry that was given without a name. */
  readonly name: string;
  readonly path: readonly string[];
  readonly value: unknown;
  readonly variables: readonly VariableSyntax[];
  readonly project?: string;
  /** Turned off by a list outside the entry. */
  readonly switchedOff: boolean;
}

const anyAgentsVariables: readonly VariableSyntax[] = ["editor", "braced", "whole", "opencode"];
const serversKeys = [...new Set(knownAgents.map((agent) => agent.serversKey))];
const geminiKeys = ["httpUrl", "includeTools", "excludeTools", "trust"];

const isEntry = (value: unknown): value is JsonObject =>
  isObject(value) &&
  (["command", "url", "serverUrl", "httpUrl"].some((key) => typeof value[key] === "string") ||
    Array.isArray(value.command) ||
    typeof valueAt(value, ["command", "path"]) === "string");

const membersOf = (value: unknown): [string, unknown][] => (isObject(value) ? Object.entries(value) : []);
const isListed = (list: unknown, name: string): boolean =>
  Array.isArray(list) && list.some((item) => typeof item === "string" && item.toLowerCase() === name.toLowerCase());

/** Gemini's `mcp.excluded` and `mcp.allowed`. */
export function isBarred(root: JsonObject, name: string): boolean {
  const allowed = valueAt(root, ["mcp", "allowed"]);
  const isLeftOut = Array.isArray(allowed) && allowed.length > 0 && !isListed(allowed, name);
  return isLeftOut || isListed(valueAt(root, ["mcp", "excluded"]), name);
}

function serverMaps(root: JsonObject, agent: KnownAgent | undefined): string[][] {
  const nested = valueAt(root, ["mcp", "servers"]);
  const nestedMaps = isObject(nested) && !isEntry(nested) ? [["mcp", "servers"]] : [];
  const keys = (agent ? [agent.serversKey] : serversKeys).filter((key) => isObject(root[key]) && !isEntry(root[key]));
  const mcpHoldsSettings = nestedMaps.length > 0 || (!agent && !membersOf(root.mcp).some(([, item]) => isEntry(item)));
  return [...keys.filter((key) => key !== "mcp" || !mcpHoldsSettings).map((key) => [key]), ...nestedMaps];
}

function guessVariables(root: JsonObject, map: readonly string[]): readonly VariableSyntax[] {
  const key = map.at(-1);
  const owners = knownAgents.filter((agent) => agent.serversKey === key);
  if (owners.length === 1 && owners[0]) return owners[0].variables;
  const hasGeminiKey = (entry: unknown): boolean => isObject(entry) && geminiKeys.some((name) => name in entry);
  const isGemini = membersOf(valueAt(root, map)).some(([, entry]) => hasGeminiKey(entry));
  return isGemini ? knownAgent("gemini").variables : anyAgentsVariables;
}

/** The server entries of a config. Without `agent`, its format is told from its content. */
export function findEntries(root: JsonObject, agent?: KnownAgent): FoundEntry[] {
  const entriesOf = (map: readonly string[], project?: string): FoundEntry[] => {
    const variables = agent?.variables ?? guessVariables(root, map);
    const offInProject = project === undefined ? [] : valueAt(root, ["projects", project, "disabledMcpServers"]);
    return membersOf(valueAt(root, map)).map(([name, value]) => {
      const switchedOff = isBarred(root, name) || isListed(offInProject, name);
      return { name, path: [...map, name], value, variables, project, switchedOff };
    });
  };
  const maps = serverMaps(root, agent);
  const entries = [
    ...maps.flatMap((map) => entriesOf(map)),
    ...membersOf(root.projects).flatMap(([project]) => entriesOf(["projects", project, "mcpServers"], project)),
  ];
  if (agent || maps.length > 0 || entries.length > 0) return entries;
  if (isEntry(root)) {
    const name = typeof root.name === "string" ? root.name : "";
    return [{ name, path: [], value: root, variables: anyAgentsVariables, switchedOff: false }];
  }
  const isServerMap = Object.values(root).some(isEntry);
  return isServerMap ? entriesOf([]).filter(({ value }) => isObject(value)) : [];
}
