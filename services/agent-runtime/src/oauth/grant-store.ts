import { join } from "node:path";
import type { Connector } from "../connector-contract.ts";
import type { Events } from "../contracts/events.ts";
import type { HeldToken } from "../secrets/scrubber.ts";
import { JsonStore } from "../storage/json-store.ts";
import type { Paths } from "../storage/paths.ts";
import { fingerprintOf } from "./connector-auth.ts";
import { CredentialsFile, type Grant } from "./grant.ts";

const indexes = new WeakMap<CredentialsFile, ReadonlyMap<string, Grant>>();

/** credentials.json, served from memory. A grant stays the same object until it changes. */
export class GrantStore {
  private constructor(
    private readonly file: JsonStore<CredentialsFile>,
    private readonly events: Events,
  ) {}

  static async open(paths: Paths, events: Events): Promise<GrantStore> {
    const path = join(paths.data, "credentials.json");
    return new GrantStore(await JsonStore.open(path, CredentialsFile, { version: 1, grants: [] }), events);
  }

  byId(id: string): Grant | undefined {
    const { value } = this.file;
    if (!indexes.has(value)) indexes.set(value, new Map(value.grants.map((grant) => [grant.id, grant])));
    return indexes.get(value)?.get(id);
  }

  /** The connector's grant, if it was made for the URL that the connector has now. */
  of(connector: Connector): Grant | undefined {
    const grant = this.byId(connector.id);
    return grant && grant.server === fingerprintOf(connector) ? grant : undefined;
  }

  heldTokens(): HeldToken[] {
    return this.file.value.grants.flatMap(({ id, client, tokens }) => {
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
      const others = file.grants.filter((grant) => grant !== before);
      return after === before ? file : { ...file, grants: after ? [...others, after] : others };
    });
    if (after !== before) this.events.emit("grant", id);
    return before;
  }

  settled(): Promise<void> {
    return this.file.close();
  }
}
