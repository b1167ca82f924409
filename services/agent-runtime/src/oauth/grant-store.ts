import { join } from "node:path";
import type { Connector } from "../connector-contract.ts";
import type { Events } from "../contracts/events.ts";
import { oncePer } from "../contracts/once-per.ts";
import type { HeldToken } from "../secrets/scrubber.ts";
import { JsonStore } from "../storage/json-store.ts";
import type { Paths } from "../storage/paths.ts";
import { fingerprintOf } from "./connector-auth.ts";
import { CredentialsFile, type Grant } from "./grant.ts";

const RETRY_MS = 5_000;

const grantsById = oncePer(({ grants }: CredentialsFile) => new Map(grants.map((grant) => [grant.id, grant])));

/** credentials.json, served from memory. A grant stays the same object until it changes. */
export class GrantStore {
  readonly #unsaved = new WeakMap<Grant, Grant>();
  #retry?: NodeJS.Timeout;

  private constructor(
    private readonly file: JsonStore<CredentialsFile>,
    private readonly events: Events,
  ) {}

  static async open(paths: Paths, events: Events): Promise<GrantStore> {
    const path = join(paths.data, "credentials.json");
    return new GrantStore(await JsonStore.open(path, CredentialsFile, { version: 1, grants: [] }), events);
  }

  byId(id: string): Grant | undefined {
    const stored = this.#stored(id);
    return stored && (this.#unsaved.get(stored) ?? stored);
  }

  /** The connector's grant, if it was made for the URL that the connector has now. */
  of(connector: Connector): Grant | undefined {
    const grant = this.byId(connector.id);
    return grant && grant.server === fingerprintOf(connector) ? grant : undefined;
  }

  heldTokens(): HeldToken[] {
    return this.file.value.grants.flatMap((stored) => {
      const { id, client, tokens } = this.#unsaved.get(stored) ?? stored;
      const secrets = { access_token: tokens?.access, refresh_token: tokens?.refresh, client_secret: client.secret };
      return Object.entries(secrets).flatMap(([key, value]) => (value ? [{ connectorId: id, key, value }] : []));
    });
  }

  /** `change` sees the grant as it is when the write's turn comes. Answers with the grant that it saw. */
  async update(id: string, change: (current: Grant | undefined) => Grant | undefined): Promise<Grant | undefined> {
    let before: Grant | undefined;
    let after: Grant | undefined;
    await this.file.update((file) => {
      before = this.byId(id);
      after = change(before);
      if (after === this.#stored(id)) return file;
      const others = file.grants.filter((grant) => grant.id !== id);
      return { ...file, grants: after ? [...others, after] : others };
    });
    if (after !== before) this.events.emit("grant", id);
    return before;
  }

  /** Compares first. The issuer has spent the old token, so a new one that cannot be written is kept until it can. */
  async replace(stale: Grant, next: Grant | undefined): Promise<void> {
    try {
      await this.update(stale.id, (current) => (current === stale ? next : current));
    } catch (error) {
      if (!next) throw error;
      this.#unsaved.set(stale, next);
      this.events.emit("grant", stale.id);
      this.#retry ??= setInterval(() => void this.#saveAll(), RETRY_MS).unref();
    }
  }

  /** Fails with write-failed while the grant is in memory only. */
  async ensureSaved(id: string): Promise<void> {
    if (this.byId(id) !== this.#stored(id)) await this.update(id, (current) => current);
  }

  async close(): Promise<void> {
    clearInterval(this.#retry);
    await this.#saveAll();
    await this.file.close();
  }

  #stored(id: string): Grant | undefined {
    return grantsById(this.file.value).get(id);
  }

  async #saveAll(): Promise<void> {
    await Promise.allSettled(this.file.value.grants.map(({ id }) => this.ensureSaved(id)));
  }
}
