import { readdir, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as Redacted from "effect/Redacted";
import * as Schema from "effect/Schema";
import type { Connector, Secrets } from "../connector-contract.ts";
import { Strings } from "../contracts/common.ts";
import { oncePer } from "../contracts/once-per.ts";
import { removeAbandonedWrites, writeAtomically } from "../storage/files.ts";
import { readJson } from "../storage/json-file.ts";
import { digestOf } from "./client.ts";
import type { Dialect } from "./handshake.ts";
import { Listing } from "./listing.ts";

const MAX_ENTRIES = 12;
const MAX_PROFILES = 50;

const CatalogueFile = Schema.Struct({
  version: Schema.Literal(1),
  fingerprint: Schema.String,
  /** Set once the dialect tried first has failed. */
  dialect: Schema.optionalKey(Listing.fields.dialect),
  /** Newest first. Profiles that are told the same share an entry. */
  entries: Schema.Array(Schema.Struct({ profiles: Strings, listing: Listing })),
});
type CatalogueFile = typeof CatalogueFile.Type;

/** Changes with whatever decides which server is reached and as whom; not with a rename or a switch. */
export const fingerprintOf = oncePer((connector: Connector): string => {
  const open = (secrets: Secrets): unknown =>
    Object.fromEntries(Object.entries(secrets).map(([key, value]) => [key, Redacted.value(value)]));
  const { transport, command, args = [], cwd, url, passEnv = [], shared = false, scrub } = connector;
  return digestOf([
    transport,
    command,
    args,
    cwd,
    url,
    passEnv,
    shared,
    scrub,
    [open(connector.env), open(connector.headers)],
  ]);
});

/** What each server listed last, kept on disk. It is only a cache: a damaged file or a failed write is passed over. */
export class Catalogue {
  readonly #files = new Map<string, CatalogueFile>();
  readonly #unwritten = new Set<string>();
  #writing: Promise<void> = Promise.resolve();

  private constructor(private readonly folder: string) {}

  static async open(folder: string): Promise<Catalogue> {
    const catalogue = new Catalogue(folder);
    const isCatalogueFile = Schema.is(CatalogueFile);
    await removeAbandonedWrites(folder);
    const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith(".json"));
    const load = async (name: string): Promise<void> => {
      const json = await readJson(join(folder, name));
      if (isCatalogueFile(json)) catalogue.#files.set(basename(name, ".json"), json);
    };
    while (names.length > 0) await Promise.allSettled(names.splice(0, 32).map(load));
    return catalogue;
  }

  find(connector: Connector, profile: string): Listing | undefined {
    return this.#entries(connector).find(({ profiles }) => profiles.includes(profile))?.listing;
  }

  latest(connector: Connector): Listing | undefined {
    return this.#entries(connector)[0]?.listing;
  }

  latestProfile(connector: Connector): string | undefined {
    return this.#entries(connector)[0]?.profiles[0];
  }

  dialectOf(connector: Connector): Dialect | undefined {
    return this.#file(connector)?.dialect;
  }

  rememberDialect(connector: Connector, dialect: Dialect): void {
    this.#change(connector, { dialect });
  }

  /** Gives the listing as it is kept, which is an older object when nothing changed. */
  store(connector: Connector, profile: string, listing: Listing): Listing {
    const entries = this.#entries(connector);
    const same = entries.find((entry) => isDeepStrictEqual(entry.listing, listing));
    if (same?.profiles.includes(profile)) return same.listing;
    const others = entries
      .filter((entry) => entry !== same)
      .map((entry) => ({ ...entry, profiles: entry.profiles.filter((key) => key !== profile) }))
      .filter(({ profiles }) => profiles.length > 0);
    const profiles = [profile, ...(same?.profiles ?? [])].slice(0, MAX_PROFILES);
    const entry = { profiles, listing: same?.listing ?? listing };
    this.#change(connector, { entries: [entry, ...others].slice(0, MAX_ENTRIES) });
    return entry.listing;
  }

  /** Every profile has to ask again, and sees the latest listing meanwhile. */
  markStale(connector: Connector): void {
    const listing = this.latest(connector);
    if (listing) this.#change(connector, { entries: [{ profiles: [], listing }] });
  }

  forget(id: string): void {
    if (this.#files.delete(id)) this.#save(id);
  }

  saved(): Promise<void> {
    return this.#writing;
  }

  #file(connector: Connector): CatalogueFile | undefined {
    const file = this.#files.get(connector.id);
    return file?.fingerprint === fingerprintOf(connector) ? file : undefined;
  }

  #entries(connector: Connector): CatalogueFile["entries"] {
    return this.#file(connector)?.entries ?? [];
  }

  #change(connector: Connector, change: Partial<CatalogueFile>): void {
    const blank: CatalogueFile = { version: 1, fingerprint: fingerprintOf(connector), entries: [] };
    this.#files.set(connector.id, { ...blank, ...this.#file(connector), ...change });
    this.#save(connector.id);
  }

  #save(id: string): void {
    if (this.#unwritten.has(id)) return;
    this.#unwritten.add(id);
    const write = (): Promise<void> => {
      this.#unwritten.delete(id);
      const file = this.#files.get(id);
      const path = join(this.folder, `${id}.json`);
      return file ? writeAtomically(path, JSON.stringify(file)) : rm(path, { force: true });
    };
    this.#writing = this.#writing.then(write).catch(() => undefined);
  }
}
