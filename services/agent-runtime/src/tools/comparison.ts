import * as Schema from "effect/Schema";
import { limits } from "../contracts/limits.ts";
import { digestOf } from "./definition.ts";

const listedTool = { profile: Schema.String, tool: Schema.String, definition: Schema.String };

/** `approved` means that a person accepted it, which then counts for every profile. */
export const Known = Schema.Struct({ ...listedTool, approved: Schema.optionalKey(Schema.Boolean) });
export type Known = typeof Known.Type;

/** A new tool has no `before`. */
export const Pending = Schema.Struct({ ...listedTool, before: Schema.optionalKey(Schema.String) });
export type Pending = typeof Pending.Type;

const MAX_KNOWN = 10 * limits.toolsPerConnector;

const MODERN = "-modern";

/** Each era is remembered apart, since a server that speaks both may word a tool differently in each. */
export const reviewKey = (profile: string, { dialect }: { readonly dialect: string }): string =>
  dialect === "modern" ? profile + MODERN : profile;

const inOtherEra = (key: string): string => (key.endsWith(MODERN) ? key.slice(0, -MODERN.length) : key + MODERN);

const keyOf = ({ profile, tool }: Known): string => JSON.stringify([profile, tool]);

export const digestOfEntry = ({ tool, definition }: Known): string => digestOf(tool, definition);

export function groupByTool<T extends Known>(entries: readonly T[]): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const entry of entries) groups.set(entry.tool, [...(groups.get(entry.tool) ?? []), entry]);
  return groups;
}

/** A tool that went away stays known, so that it cannot come back changed and pass for new. */
export function remember(known: readonly Known[], entries: readonly Known[]): Known[] {
  const replaced = new Set(entries.map(keyOf));
  return [...known.filter((entry) => !replaced.has(keyOf(entry))), ...entries].slice(-MAX_KNOWN);
}

/** Sorts a listing into what may be remembered as it is, and what awaits review. */
export function compare(
  known: readonly Known[],
  listed: readonly Known[],
  trustNew: boolean,
): { learnt: Known[]; pending: Pending[] } {
  const byTool = groupByTool(known);
  const learnt: Known[] = [];
  const pending: Pending[] = [];
  for (const entry of listed) {
    const variants = byTool.get(entry.tool) ?? [];
    const knownTo = (key: string): string | undefined => variants.find(({ profile }) => profile === key)?.definition;
    if (knownTo(entry.profile) === entry.definition) continue;
    const before = knownTo(entry.profile) ?? knownTo(inOtherEra(entry.profile));
    const alike = variants.filter(({ definition }) => definition === entry.definition);
    const passes = before === undefined ? trustNew || alike.length > 0 : alike.some(({ approved }) => approved);
    if (passes || before === entry.definition) learnt.push(entry);
    else pending.push({ ...entry, ...(before && { before }) });
  }
  return { learnt, pending };
}
