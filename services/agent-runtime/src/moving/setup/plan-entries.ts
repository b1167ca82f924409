import type { Connector } from "../../connector-contract.ts";
import type { Problem } from "../../contracts/common.ts";
import type { EntryEdit } from "../edit/edit-config.ts";
import { OWN_NAME, type OwnEntry, ownEntry } from "../formats/own-entry.ts";
import { readEntry, type ServerEntry } from "../formats/server-entry.ts";
import type { ImportPlan } from "../import/plan-import.ts";
import type { SourcedEntry } from "../import/sources.ts";
import { type Bridge, bridgeEntry } from "./entries.ts";
import { isLauncher } from "./launcher.ts";
import { pathKey, type SetupRecord } from "./records.ts";

export interface Situation {
  readonly bridge: Bridge;
  readonly move: boolean;
  readonly merge: boolean;
  /** The entries of the file that is edited. The plan may hold others, from files that the agent also reads. */
  readonly editable: ReadonlySet<SourcedEntry>;
  readonly plan: ImportPlan;
  readonly problems: ReadonlyMap<string, Problem>;
  readonly record: SetupRecord | undefined;
  connector(id: string): Connector | undefined;
}

/** What happens to each of the agent's entries but `hushport`. */
export class EntryPlan {
  readonly edits: EntryEdit[] = [];
  /** Connectors that the agent still has under an entry of their own. */
  readonly except = new Set<string>();
  readonly merged = new Set<string>();
  readonly moved: string[] = [];
  readonly stayed: { name: string; reason: string }[] = [];
  readonly needSignIn = new Set<string>();
  readonly notes: string[] = [];

  constructor(private readonly situation: Situation) {
    for (const { connector, entries } of situation.plan.matches) {
      for (const entry of entries) this.#placeServer(entry, connector);
    }
    for (const { entry, reason } of situation.plan.refusals) {
      const own = ownEntry(entry.name, entry.value);
      if (own) this.#placeBridge(entry, own);
      else if (situation.move) this.stayed.push({ name: entry.name, reason });
    }
  }

  #obstacle(entry: SourcedEntry, id: string): string | undefined {
    if (!this.situation.editable.has(entry)) return "It is in another of the agent's files, which setup does not edit.";
    const problem = this.situation.problems.get(id);
    if (problem?.code !== "auth-required") return problem?.message;
    this.needSignIn.add(id);
    return `It needs a sign-in. Run \`hushport login ${id}\`, then this command again.`;
  }

  #placeServer(entry: SourcedEntry, connector: Connector): void {
    const reason = this.situation.move ? this.#obstacle(entry, connector.id) : undefined;
    if (reason) this.stayed.push({ name: entry.name, reason });
    if (reason || !this.situation.move) {
      if (!connector.project) this.except.add(connector.id);
      return;
    }
    this.moved.push(entry.name);
    if (this.#mayMerge(entry, connector)) this.#merge(entry, connector.id);
    else this.#point(entry, connector.id);
  }

  #placeBridge(entry: SourcedEntry, own: OwnEntry): void {
    const { editable, record } = this.situation;
    if (own.connector === undefined) {
      if (entry.name !== OWN_NAME)
        this.notes.push(`${entry.name} runs Hushport too. Remove it, or its tools appear twice.`);
      return;
    }
    const connector = this.situation.connector(own.connector);
    const canBeRestored = record?.entries.some((edited) => edited.backup && pathKey(edited) === pathKey(entry));
    if (!editable.has(entry) || !isLauncher(own.program)) this.except.add(own.connector);
    else if (!connector && canBeRestored) {
      this.edits.push({ path: entry.path, before: entry.value });
      this.notes.push(`${entry.name} is taken out, since its connector was removed. --undo brings back the original.`);
    } else if (connector && this.#mayMerge(entry, connector)) {
      this.moved.push(entry.name);
      this.#merge(entry, connector.id);
    } else this.#point(entry, own.connector);
  }

  #mayMerge(entry: SourcedEntry, connector: Connector): boolean {
    if (!this.situation.merge || entry.project !== undefined || connector.project || entry.switchedOff) return false;
    const written = readEntry(entry.value);
    return written.enabled && filterHolds(written, connector);
  }

  #merge({ path, value }: SourcedEntry, id: string): void {
    this.edits.push({ path, before: value });
    this.merged.add(id);
  }

  #point({ name, path, value, project }: SourcedEntry, id: string): void {
    this.edits.push({
      path,
      before: value,
      after: bridgeEntry(this.situation.bridge, name, value, ["--connector", id]),
    });
    if (project === undefined) this.except.add(id);
  }
}

/** Whether the connector's own filter lets through nothing that the entry's keeps out. */
function filterHolds(entry: ServerEntry, { allowTools, denyTools = [] }: Connector): boolean {
  const isOn = (tool: string): boolean => !denyTools.includes(tool) && (!allowTools || allowTools.includes(tool));
  const isWithin = !entry.allowTools || allowTools?.filter(isOn).every((tool) => entry.allowTools?.includes(tool));
  return Boolean(isWithin) && !entry.denyTools.some(isOn);
}
