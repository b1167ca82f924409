import { diffLines } from "diff";
import { stringify } from "smol-toml";
import { MASK } from "../../connector-contract.ts";
import { isObject } from "../../protocol/json-rpc.ts";
import type { EntryEdit } from "../edit/edit-config.ts";
import { ownEntry } from "../formats/own-entry.ts";
import type { AgentConfig } from "./agent-config.ts";

const harmless = /^(stdio|http|sse|streamableHttp|local|remote|custom|npx|uvx|node|docker|-y|\/bin\/sh|\/d|\/c|call)$/;
const bridgeOptions = ["--agent", "--connector", "--except"];

type IsShown = (value: unknown) => boolean;

function masked(value: unknown, isShown: IsShown): unknown {
  if (Array.isArray(value)) return value.map((item) => masked(item, isShown));
  if (!isObject(value)) return isShown(value) ? value : MASK;
  const maskedMember = ([key, item]: [string, unknown]): [string, unknown] => [
    key,
    masked(item, () => key === "HUSHPORT_HOME"),
  ];
  return Object.fromEntries(Object.entries(value).map(maskedMember));
}

/** Every value is masked but the words of Hushport's own command, and the entry's switches and timeouts. */
function maskedEntry(name: string, value: unknown): unknown {
  if (!isObject(value)) return MASK;
  const own = ownEntry(name, value);
  const words: unknown[] = own
    ? [own.program, own.agent, own.connector, own.entry.url, ...own.except, ...bridgeOptions]
    : [];
  const shown = new Set(words);
  const members = Object.entries(value).map(([key, item]): [string, unknown] => {
    const isSetting = typeof item === "boolean" || (typeof item === "number" && /timeout/i.test(key));
    return [key, isSetting ? item : masked(item, (word) => shown.has(word) || harmless.test(String(word)))];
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
