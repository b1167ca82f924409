import {
  type ConnectorInput,
  type ConnectorView,
  type Location,
  MASK,
} from "@hushport/agent-runtime/connector-contract";
import { wordsOf } from "../../lib/lists";
import { joinArguments, splitArguments } from "./arguments";

export interface Row {
  readonly uid: number;
  readonly key: string;
  readonly value: string;
  readonly stored?: boolean;
  readonly needed?: boolean;
  readonly scrub?: boolean;
}

type TextKey = "id" | "name" | "command" | "args" | "url" | "cwd" | "passEnv" | "idleSeconds";

export interface Draft extends Readonly<Record<TextKey, string>>, Readonly<Record<Location, readonly Row[]>> {
  /** What the form started from: it supplies the fields that the form does not show. */
  readonly base: ConnectorInput;
  readonly transport: ConnectorInput["transport"];
  readonly shared: boolean;
  readonly holdChanges: boolean;
}

/** By field: `url`, `env`, or `env.KEY` for one row. */
export type Errors = Readonly<Record<string, string>>;

let rowsMade = 0;
export const newRow = (key = "", value = ""): Row => ({ uid: ++rowsMade, key, value });

function rowsOf(base: ConnectorInput, location: Location): Row[] {
  return Object.entries(base[location] ?? {}).map(([key, value]) => ({
    ...newRow(key, value),
    stored: value === MASK,
    needed: value === "" && base.needs?.includes(key),
    scrub: base.scrub?.[location]?.[key],
  }));
}

export function draftOf(base: ConnectorInput | ConnectorView = { id: "", transport: "stdio" }): Draft {
  return {
    base,
    id: base.id,
    name: base.name ?? "",
    transport: base.transport,
    command: base.command ?? "",
    args: joinArguments(base.args ?? []),
    url: base.url ?? "",
    cwd: base.cwd ?? "",
    passEnv: base.passEnv?.join(" ") ?? "",
    idleSeconds: base.idleSeconds?.toString() ?? "",
    shared: base.shared ?? false,
    holdChanges: base.holdChanges ?? false,
    env: rowsOf(base, "env"),
    headers: rowsOf(base, "headers"),
  };
}

export function withPairs(rows: readonly Row[], pairs: readonly (readonly [string, string])[]): Row[] {
  const pasted = new Map(pairs);
  const kept = usedRows(rows).map((row) => ({ ...row, value: pasted.get(row.key) ?? row.value }));
  const added = [...pasted].filter(([key]) => !kept.some((row) => row.key === key));
  return [...kept, ...added.map(([key, value]) => newRow(key, value))];
}

const usedRows = (rows: readonly Row[]): Row[] => rows.filter(({ key, value }) => key.trim() || value);

export const awaitsValue = (row: Row): boolean => Boolean(row.needed || row.stored) && !row.value;

export const keyOf = (row: Row): string => (row.stored ? row.key : row.key.trim());

const rowsSent = (draft: Draft, location: Location): Row[] =>
  location === "headers" && draft.transport === "stdio" ? [] : usedRows(draft[location]);

const destinationOf = ({ transport, url = "" }: Pick<ConnectorInput, "transport" | "url">): string | undefined =>
  transport === "stdio" ? transport : URL.canParse(url) ? new URL(url).origin : undefined;

export function hasMoved(draft: Draft): boolean {
  const destination = destinationOf(draft);
  return destination !== undefined && destination !== destinationOf(draft.base);
}

/** Empties the chosen stored rows for a new value, as their Replace button would. */
export function withRowsOpened(draft: Draft, isChosen: (location: Location, key: string) => boolean): Draft {
  const opened = (location: Location): Row[] =>
    draft[location].map((row) => (row.value === MASK && isChosen(location, row.key) ? { ...row, value: "" } : row));
  return { ...draft, env: opened("env"), headers: opened("headers") };
}

function rowErrors(draft: Draft, location: Location): [string, string][] {
  const rows = rowsSent(draft, location);
  const emptyError = hasMoved(draft)
    ? "A stored value does not follow to another server. Enter it again, or remove it."
    : "Enter the new value, or keep the stored one.";
  return rows.flatMap((row, index): [string, string][] => {
    const field = `${location}.${keyOf(row)}`;
    if (!keyOf(row)) return [[field, "Give this value a key."]];
    if (row.stored && !row.value) return [[field, emptyError]];
    const isRepeated = rows.findIndex((other) => keyOf(other) === keyOf(row)) < index;
    return isRepeated ? [[field, "This key is given twice. Keep one."]] : [];
  });
}

/** Only what cannot be put into a request at all: the runtime judges the rest. */
export function errorsOf(draft: Draft): Errors {
  const badIdle = draft.idleSeconds.trim() !== "" && !(Number(draft.idleSeconds) > 0);
  return {
    ...(draft.transport === "stdio" && !splitArguments(draft.args) && { args: "A quote is not closed." }),
    ...(badIdle && { idleSeconds: "Enter a number of seconds above zero." }),
    ...Object.fromEntries([...rowErrors(draft, "env"), ...rowErrors(draft, "headers")]),
  };
}

export function inputOf(draft: Draft): ConnectorInput {
  const { base } = draft;
  const isLocal = draft.transport === "stdio";
  const values = (location: Location): Record<string, string> =>
    Object.fromEntries(rowsSent(draft, location).map((row) => [keyOf(row), row.value]));
  const switches = (location: Location): Record<string, boolean> =>
    Object.fromEntries(
      rowsSent(draft, location).flatMap((row) => (row.scrub === undefined ? [] : [[keyOf(row), row.scrub]])),
    );
  const rows = [...rowsSent(draft, "env"), ...rowsSent(draft, "headers")];
  const needs = rows.filter((row) => row.needed && !row.value).map(keyOf);
  const args = splitArguments(draft.args) ?? [];
  const passEnv = wordsOf(draft.passEnv);
  return {
    ...base,
    id: draft.id.trim(),
    name: draft.name,
    transport: draft.transport,
    enabled: base.needs?.length ? needs.length === 0 : base.enabled,
    command: isLocal ? draft.command.trim() : undefined,
    args: isLocal && (args.length > 0 || base.args) ? args : undefined,
    cwd: isLocal ? draft.cwd.trim() : undefined,
    passEnv: isLocal && passEnv.length > 0 ? passEnv : undefined,
    url: isLocal ? undefined : draft.url.trim(),
    idleSeconds: Number(draft.idleSeconds) || undefined,
    shared: draft.shared || (base.shared === false ? false : undefined),
    holdChanges: draft.holdChanges || (base.holdChanges === false ? false : undefined),
    env: values("env"),
    headers: values("headers"),
    scrub: rows.some((row) => row.scrub !== undefined)
      ? { env: switches("env"), headers: switches("headers") }
      : undefined,
    needs,
  };
}
