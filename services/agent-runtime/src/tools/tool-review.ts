import { join } from "node:path";
import type { Connector } from "../connector-contract.ts";
import type { Tool } from "../contracts/catalogue.ts";
import type { Events } from "../contracts/events.ts";
import type { ToolChange } from "../contracts/tool-review.ts";
import type { Paths } from "../storage/paths.ts";
import { compare, digestOfEntry, groupByTool, type Known, type Pending, remember } from "./comparison.ts";
import { definitionOf, diffDefinitions } from "./definition.ts";
import { ReviewFiles } from "./review-files.ts";

type Holds = (id: string) => boolean;

const ignore = (): void => undefined;
const isChange = (entry: Pending): boolean => entry.before !== undefined;

/** Remembers each tool for each profile, which is one set of client capabilities, and tracks what differs. */
export class ToolReview {
  readonly #pending = new Map<string, ReadonlyMap<string, readonly Pending[]>>();
  readonly #turns = new Map<string, Promise<void>>();

  private constructor(
    private readonly files: ReviewFiles,
    private readonly events: Events,
    private readonly holds: Holds,
  ) {}

  static async open(paths: Paths, events: Events, holds: Holds): Promise<ToolReview> {
    const files = new ReviewFiles(join(paths.data, "tool-review"));
    const review = new ToolReview(files, events, holds);
    for (const [id, pending] of await files.readAllPending()) review.#pending.set(id, groupByTool(pending));
    return review;
  }

  /** Takes every list that a server gives, already scrubbed, before any agent sees it. A full disk does not stop it. */
  observe(id: string, profile: string, tools: readonly Tool[]): Promise<void> {
    return this.#inTurn(id, async () => {
      const known = await this.#known(id);
      const listed = tools.map((tool) => ({ profile, tool: tool.name, definition: definitionOf(tool) }));
      const { learnt, pending } = compare(known ?? [], listed, !known || !this.holds(id));
      const others = this.#all(id).filter((entry) => entry.profile !== profile);
      if (JSON.stringify(pending) !== JSON.stringify(this.#all(id).filter((entry) => entry.profile === profile))) {
        this.#announce(id, [...others, ...pending]);
        await this.files.writePending(id, this.#all(id)).catch(ignore);
      }
      if (learnt.length > 0 || !known) await this.files.writeKnown(id, remember(known ?? [], learnt)).catch(ignore);
    });
  }

  /** A changed tool is held from every profile, since the others' lists may be older than the change. */
  isHeld(connector: Connector, profile: string, tool: string): boolean {
    const pending = connector.holdChanges ? this.#pending.get(connector.id)?.get(tool) : undefined;
    return pending?.some((entry) => isChange(entry) || entry.profile === profile) ?? false;
  }

  changedCount(connector: Connector): number {
    return new Set(this.#flagged(connector).map(({ tool }) => tool)).size;
  }

  changes(connector: Connector): Promise<ToolChange[]> {
    const changesLast = this.#flagged(connector).sort((a, b) => Number(isChange(a)) - Number(isChange(b)));
    const distinct = new Map(changesLast.map((entry) => [digestOfEntry(entry), entry]));
    return Promise.all(
      [...distinct].map(async ([digest, entry]) => ({
        tool: entry.tool,
        kind: isChange(entry) ? "changed" : "new",
        held: connector.holdChanges === true,
        diff: await diffDefinitions(entry.before, entry.definition),
        digest,
      })),
    );
  }

  /** A digest that names nothing pending accepts nothing. */
  accept(id: string, digests: readonly string[]): Promise<void> {
    return this.#inTurn(id, async () => {
      const named = new Set(digests);
      const chosen = new Set(this.#all(id).filter((entry) => named.has(digestOfEntry(entry))));
      if (chosen.size === 0) return;
      const approved = [...chosen].map(({ before: _replaced, ...entry }) => ({ ...entry, approved: true }));
      const remaining = this.#all(id).filter((entry) => !chosen.has(entry));
      await this.files.writeKnown(id, remember((await this.#known(id)) ?? [], approved));
      await this.files.writePending(id, remaining);
      this.#announce(id, remaining);
    });
  }

  forget(id: string): Promise<void> {
    return this.#inTurn(id, async () => {
      this.#pending.delete(id);
      await this.files.remove(id).catch(ignore);
    });
  }

  /** After damage to the file nothing is known, so a connector that holds tools holds them all. */
  #known(id: string): Promise<readonly Known[] | undefined> {
    return this.files.readKnown(id).catch(() => []);
  }

  #all(id: string): Pending[] {
    return [...(this.#pending.get(id)?.values() ?? [])].flat();
  }

  #flagged({ id, holdChanges }: Connector): Pending[] {
    return this.#all(id).filter((entry) => holdChanges || isChange(entry));
  }

  #announce(id: string, pending: readonly Pending[]): void {
    this.#pending.set(id, groupByTool(pending));
    this.events.emit("review", id);
  }

  #inTurn(id: string, work: () => Promise<void>): Promise<void> {
    const done = (this.#turns.get(id) ?? Promise.resolve()).then(work);
    this.#turns.set(id, done.catch(ignore));
    return done;
  }
}
