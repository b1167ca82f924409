import type { Connector } from "../../connector-contract.ts";
import type { ConnectorsService } from "../../connectors-service.ts";
import { asHushportError, HushportError } from "../../contracts/errors.ts";
import { limits } from "../../contracts/limits.ts";
import { isObject } from "../../protocol/json-rpc.ts";
import { freeId, idFromName } from "../formats/connector-id.ts";
import { type Draft, draftOf } from "../formats/draft.ts";
import { ownEntry } from "../formats/own-entry.ts";
import { digest, fingerprint } from "./fingerprint.ts";
import { type Imported, idsByMark, writtenMark } from "./ledger.ts";
import type { SourcedEntry } from "./sources.ts";

/** One connector, and the entries that stand for it. */
export interface Match {
  readonly connector: Connector;
  readonly draft: Draft;
  readonly isNew: boolean;
  readonly entries: SourcedEntry[];
  readonly marks: Set<string>;
  /** False when any of its entries is off. */
  enabled: boolean;
}

export interface Refusal {
  readonly entry: SourcedEntry;
  readonly outcome: "skipped" | "failed";
  readonly reason: string;
}

export interface ImportPlan {
  readonly matches: readonly Match[];
  readonly refusals: readonly Refusal[];
}

function reasonToSkip({ name, value, replacedLine }: SourcedEntry): string | undefined {
  if (replacedLine)
    return `It is given twice, and the one at line ${replacedLine} does not count. Rename or join them.`;
  if (ownEntry(name, value)) return "It goes through Hushport already.";
  if (!isObject(value)) return undefined;
  const isExtensions = "settings" in value && !value.command && !value.url;
  const isOnlyASwitch = Object.keys(value).join() === "enabled";
  return isExtensions || isOnlyASwitch
    ? "It has no command or url: an extension or another file provides it."
    : undefined;
}

export function planImport(
  entries: readonly SourcedEntry[],
  connectors: Pick<ConnectorsService, "list" | "find" | "preview">,
  imported: readonly Imported[],
): ImportPlan {
  const known = new Map([
    ...connectors.list().map((connector) => [fingerprint(connector), connector.id] as const),
    ...idsByMark(imported),
  ]);
  const naturalIds = new Set(entries.map((entry) => idFromName(entry.name)));
  const matches = new Map<string, Match>();
  const refusals: Refusal[] = [];
  let room = limits.connectors - connectors.list().length;

  function newId(wanted: string): string {
    if (room-- <= 0)
      throw new HushportError("too-large", `The limit is ${limits.connectors.toLocaleString("en-US")} connectors.`);
    return freeId(
      wanted,
      (id) => matches.has(id) || Boolean(connectors.find(id)) || (id !== wanted && naturalIds.has(id)),
    );
  }

  function place(entry: SourcedEntry): void {
    const draft = draftOf(entry, entry.around);
    const preview = connectors.preview(draft.input);
    const isWhole = draft.lacks.length === 0 && !draft.caution;
    const mark = isWhole ? fingerprint(preview) : digest([fingerprint(preview), draft.lacks, draft.caution]);
    const asWritten = draft.lacks.length > 0 ? known.get(writtenMark(entry)) : undefined;
    const id = known.get(mark) ?? asWritten ?? newId(preview.id);
    const existing = connectors.find(id);
    const connector = existing ?? { ...preview, id };
    const match = matches.get(id) ?? {
      connector,
      draft,
      isNew: !existing,
      entries: [],
      marks: new Set(),
      enabled: true,
    };
    match.entries.push(entry);
    match.marks.add(mark).add(writtenMark(entry));
    match.enabled &&= preview.enabled;
    matches.set(id, match);
    known.set(mark, id);
  }

  for (const entry of entries) {
    const reason = reasonToSkip(entry);
    try {
      if (reason) refusals.push({ entry, outcome: "skipped", reason });
      else place(entry);
    } catch (error) {
      refusals.push({ entry, outcome: "failed", reason: asHushportError(error).message });
    }
  }
  return { matches: [...matches.values()], refusals };
}
