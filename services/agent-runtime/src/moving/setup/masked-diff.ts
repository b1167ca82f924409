import { diffLines } from "diff";
import { stringify } from "smol-toml";
import { MASK } from "../../connector-contract.ts";
import type { EntryEdit } from "../edit/edit-config.ts";
import { ownEntry } from "../formats/own-entry.ts";
import { isObject } from "../formats/parse-config.ts";
import type { AgentConfig } from "./agent-config.ts";

const harmless = /^(stdio|http|sse|streamableHttp|local|remote|custom|npx|uvx|node|docker|-y|\/bin\/sh|\/d|\/c|call)$/;
const bridgeOptions = ["--agent", "--connector", "--except"];

function masked(value: unknown, shown: ReadonlySet<unknown>): unknown {
  if (Array.isArray(value)) return value.map((item) => masked(item, shown));
  if (!isObject(value)) return shown.has(value) || harmless.test(String(value)) ? value : MASK;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, masked(item, shown)]));
}

/** Every value is masked but the words of Hushport's own command, and the entry's switches and numbers. */
function maskedEntry(name: string, value: unknown): unknown {
  if (!isObject(value)) return masked(value, new Set());
  const own = ownEntry(name, value);
  const words = own && [own.program, own.agent, own.connector, own.entry.url, ...own.except, ...bridgeOptions];
  const shown = new Set([...(words ?? []), own?.entry.env.HUSHPORT_HOME]);
  const members = Object.entries(value).map(([key, item]): [string, unknown] => {
    const isSetting = typeof item === "boolean" || (typeof item === "number" && /timeout/i.test(key));
    return [
      key,
      isSetting ? item : masked(item, /^(env|environment|.*headers)$/.test(key) && !own ? new Set() : shown),
    ];
  });
  return Object.fromEntries(members);
}

/** One hunk for each entry. It is drawn from parsed values, so no comment or neighbouring line can show a key. */
export function maskedDiff({ agent, path: file }: AgentConfig, edits: readonly EntryEdit[]): string {
  const show = (path: readonly string[], value: unknown): string => {
    if (value === undefined) return "";
    const entry = maskedEntry(path.at(-1) ?? "", value);
    return agent.syntax === "toml" && isObject(entry) ? stringify(entry) : `${JSON.stringify(entry, null, 2)}\n`;
  };
  const hunks = edits.flatMap(({ path, before, after }) => [
    `@@ ${path.join(".")} @@`,
    ...diffLines(show(path, before), show(path, after)).flatMap(({ added, removed, value }) =>
      value
        .replace(/\n$/, "")
        .split("\n")
        .map((line) => (added ? "+" : removed ? "-" : " ") + line),
    ),
  ]);
  return hunks.length === 0 ? "" : `${[`--- ${file}`, `+++ ${file}`, ...hunks].join("\n")}\n`;
}
