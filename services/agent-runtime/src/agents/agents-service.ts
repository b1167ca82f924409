import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type AgentChange, type AgentView, NewAgent } from "../contracts/agent.ts";
import { decode } from "../contracts/decode.ts";
import { HushportError } from "../contracts/errors.ts";
import type { Events } from "../contracts/events.ts";
import type { ManagedAgent } from "../contracts/managed.ts";
import { JsonStore } from "../storage/json-store.ts";
import type { Paths } from "../storage/paths.ts";
import {
  type AgentRecord,
  AgentsFile,
  enrolledRecord,
  hashToken,
  makeToken,
  managedRecord,
  newRecord,
  viewOf,
} from "./agent-records.ts";
import type { OwnServers } from "./own-servers.ts";
import { checkPatterns } from "./patterns.ts";

/** Immutable: a change makes a new object. */
export interface Agent {
  readonly name: string;
  readonly allow?: readonly string[];
  readonly own?: readonly OwnServers[];
  readonly search: boolean;
  /** Secret, the same after a restart, and different for an agent made again under this name. */
  readonly identity: string;
}

const SAVE_SEEN_MS = 60_000;

function existing(record: AgentRecord | undefined): AgentRecord {
  if (record) return record;
  throw new HushportError("not-found", "There is no agent of that name. See `hushport agent list`.");
}

function unrevoked(record: AgentRecord, code: "forbidden" | "conflict"): AgentRecord {
  if (!record.revoked) return record;
  const { name } = record;
  throw new HushportError(
    code,
    `The agent ${name} was revoked. To let it in again, run \`hushport agent add ${name}\`.`,
  );
}

export class AgentsService {
  #byName = new Map<string, AgentRecord>();
  #byTokenHash = new Map<string | undefined, AgentRecord>();
  readonly #seenAt: Map<string, number>;
  #seenTimer: NodeJS.Timeout | undefined;

  private constructor(
    private readonly store: JsonStore<AgentsFile>,
    private readonly events: Events,
    private readonly managed: ReadonlyMap<string, AgentRecord>,
  ) {
    this.#seenAt = new Map(Object.entries(store.value.lastSeen));
    this.#index();
  }

  static async open(paths: Paths, events: Events, managed: readonly ManagedAgent[]): Promise<AgentsService> {
    const empty: AgentsFile = { version: 1, agents: [], lastSeen: {} };
    const store = await JsonStore.open(join(paths.data, "agents.json"), AgentsFile, empty);
    return new AgentsService(store, events, new Map(managed.map((agent) => [agent.name, managedRecord(agent)])));
  }

  authenticate(token: string): Agent | undefined {
    return this.#byTokenHash.get(hashToken(token));
  }

  /** Undefined once revoked. */
  find(name: string): Agent | undefined {
    const record = this.#byName.get(name);
    return record?.revoked ? undefined : record;
  }

  seen(name: string): void {
    this.#seenAt.set(name, Date.now());
    this.#seenTimer ??= setTimeout(() => this.#saveSeen(), SAVE_SEEN_MS).unref();
  }

  list(): AgentView[] {
    return [...this.#byName.values()]
      .map((record) =>
        viewOf(record, this.managed.has(record.name) ? "settings" : "user", this.#seenAt.get(record.name)),
      )
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** Answers with the token, of which only a hash is kept. */
  async add({ name, allow, search }: NewAgent): Promise<string> {
    const token = makeToken();
    await this.#put(name, (current) => {
      if (current && !current.revoked) {
        const fix = "Change it with `hushport agent set`, or revoke it and add it again for a new token";
        throw new HushportError("exists", `The agent ${name} already exists. ${fix}.`, "name");
      }
      return { ...newRecord(name, allow && checkPatterns(allow), search), tokenHash: hashToken(token) };
    });
    return token;
  }

  async change(change: AgentChange): Promise<void> {
    await this.#put(change.name, (current) => {
      const { allow: before, search, ...rest } = unrevoked(existing(current), "conflict");
      const allow = change.allow === undefined ? before : change.allow && checkPatterns(change.allow);
      return { ...rest, ...(allow && { allow }), search: change.search ?? search };
    });
  }

  async revoke(name: string): Promise<void> {
    await this.#put(name, (current) => {
      const { tokenHash: _dropped, ...rest } = existing(current);
      return { ...rest, revoked: true };
    });
  }

  /** For a bridge: creates the agent on first use, and fails with forbidden for one that was revoked. */
  async admit(name: string): Promise<Agent> {
    const record = this.#byName.get(name) ?? (await this.#put(name, (current) => current ?? newRecord(name)));
    return unrevoked(record, "forbidden");
  }

  /** For setup, a person's own decision: creates the agent or lifts its revocation, and keeps its patterns. */
  async enrol(name: string): Promise<void> {
    if (!this.managed.has(name)) await this.#put(name, (current) => enrolledRecord(name, current));
  }

  /** For `setup --http`: enrols the agent and gives it a new token in place of any old one. */
  async issueToken(name: string): Promise<string> {
    const token = makeToken();
    await this.#put(name, (current) => ({ ...enrolledRecord(name, current), tokenHash: hashToken(token) }));
    return token;
  }

  /** For setup and import. Without a name, it changes every agent's. */
  async changeOwn(change: (own: readonly OwnServers[]) => readonly OwnServers[], name?: string): Promise<void> {
    for (const { name: each, own = [] } of this.store.value.agents) {
      if ((name ?? each) !== each || this.managed.has(each) || isDeepStrictEqual(change(own), own)) continue;
      await this.#put(each, (current) => ({ ...existing(current), own: change(current?.own ?? []) }));
    }
  }

  async close(): Promise<void> {
    if (this.#seenTimer) await this.#saveSeen();
    await this.store.close();
  }

  async #put(name: string, make: (current: AgentRecord | undefined) => AgentRecord): Promise<AgentRecord> {
    decode(NewAgent, { name });
    if (this.managed.has(name)) {
      throw new HushportError("managed", `The agent ${name} is declared in settings.yaml. Edit it there and restart.`);
    }
    const named = (record: AgentRecord): boolean => record.name === name;
    const { agents } = await this.store.update((file) => {
      const current = file.agents.find(named);
      const next = make(current);
      return next === current ? file : { ...file, agents: [...file.agents.filter((other) => other !== current), next] };
    });
    const before = this.#byName.get(name);
    this.#index();
    if (this.#byName.get(name) !== before) this.events.emit("agent", name);
    return existing(agents.find(named));
  }

  #index(): void {
    this.#byName = new Map([
      ...this.store.value.agents.map((record) => [record.name, record] as const),
      ...this.managed,
    ]);
    const active = [...this.#byName.values()].filter((record) => !record.revoked);
    this.#byTokenHash = new Map(active.map((record) => [record.tokenHash, record]));
  }

  async #saveSeen(): Promise<void> {
    clearTimeout(this.#seenTimer);
    this.#seenTimer = undefined;
    await this.store.update((file) => ({ ...file, lastSeen: Object.fromEntries(this.#seenAt) })).catch(() => undefined);
  }
}
