import { isPattern, PATTERN_FORMS } from "../agents/patterns.ts";
import { SettingsFile } from "./file-schemas.ts";
import type { Refuse } from "./file-text.ts";
import { urlProblem } from "./url-problem.ts";
import { parseYaml } from "./yaml-document.ts";

function firstRepeat(values: readonly string[]): number {
  const seen = new Set<string>();
  return values.findIndex((value) => seen.size === seen.add(value).size);
}

export function parseSettings(text: string, refuse: Refuse): SettingsFile {
  const { value, reject } = parseYaml(text, SettingsFile, refuse);
  const rejectRepeat = (values: readonly string[], path: (index: number) => PropertyKey[], reason: string): void => {
    const index = firstRepeat(values);
    if (index !== -1) reject(path(index), reason);
  };

  const servers = value.mcp?.servers ?? [];
  const serverNames = servers.map(({ name }) => name);
  rejectRepeat(serverNames, (index) => ["mcp", "servers", index, "name"], "Duplicate server name. Keep one");
  for (const [index, { url, auth }] of servers.entries()) {
    const problem = urlProblem(url);
    if (problem) reject(["mcp", "servers", index, "url"], problem);
    if (auth?.mode !== "static_bearer" && !auth?.static_bearer) continue;
    const path = ["mcp", "servers", index, "auth", "static_bearer"];
    if (Object.keys(auth.static_bearer ?? {}).length !== 1) {
      reject(path, "static_bearer needs exactly one of token_ref, token_refs and token_env");
    }
    const references = auth.static_bearer?.token_refs ?? [];
    rejectRepeat(references, (repeat) => [...path, "token_refs", repeat], "Duplicate reference. Keep one");
  }

  for (const [index, { allow = [] }] of (value.agents ?? []).entries()) {
    const bad = allow.findIndex((pattern) => !isPattern(pattern));
    if (bad !== -1) reject(["agents", index, "allow", bad], PATTERN_FORMS.replace(/\.$/, ""));
  }
  for (const field of ["name", "token_ref"] as const) {
    const values = (value.agents ?? []).map((agent) => agent[field]);
    rejectRepeat(values, (index) => ["agents", index, field], `Duplicate ${field}. Give each agent its own`);
  }
  return value;
}
