import { mayReach, mayUseTool, mayUseWhole } from "../agents/access.ts";
import type { Agent } from "../agents/agents-service.ts";
import type { Connector } from "../connector-contract.ts";
import type { Prompt, Tool } from "../contracts/catalogue.ts";
import { objectOr } from "../protocol/json-rpc.ts";
import { admittingMarkers } from "../secrets/output-schema.ts";
import type { Client } from "../upstream/client.ts";
import { type Listing, toolNamed } from "../upstream/listing.ts";
import { APPS_EXTENSION, pageOf } from "./apps.ts";
import { type Named, ownNameIn, possibleOwners, type Renamed, renameAll, rivalsOf } from "./naming.ts";
import type { GatewayParts } from "./parts.ts";

/** One connector under its own names, or all but some under `ID__NAME`. */
export interface Scope {
  readonly only?: string;
  readonly except?: readonly string[];
}

interface Items {
  tools: Tool;
  prompts: Prompt;
}
export type NamedKind = keyof Items;

export interface Found<Kind extends NamedKind> {
  readonly connector: Connector;
  readonly listing: Listing;
  readonly item: Items[Kind];
}

type Table<T> = ReadonlyMap<string, Renamed<T>>;

const ownTables = new WeakMap<readonly Named[], Table<Named>>();
const mergedTables = new WeakMap<readonly Named[], Table<Named>>();

/** What one session can see. What its agent may not use is not there. */
export class View {
  constructor(
    private readonly parts: GatewayParts,
    private readonly scope: Scope,
    private readonly client: Client & { readonly agent: Agent },
  ) {}

  covers(connector: Connector): boolean {
    const { only, except } = this.scope;
    const isInScope = only ? connector.id === only : connector.project === undefined && !except?.includes(connector.id);
    return isInScope && mayReach(this.client.agent, connector);
  }

  connectors(): Connector[] {
    return this.parts.connectors.list().filter((connector) => connector.enabled && this.covers(connector));
  }

  wholeConnectors(): Connector[] {
    return this.connectors().filter((connector) => mayUseWhole(this.client.agent, connector));
  }

  wholeConnector(id: string | undefined): Connector | undefined {
    const connector = id === undefined ? undefined : this.parts.connectors.find(id);
    return connector?.enabled && this.covers(connector) && mayUseWhole(this.client.agent, connector)
      ? connector
      : undefined;
  }

  listingOf(connector: Connector): Listing | undefined {
    return this.parts.upstreams.listings.of(connector, this.client);
  }

  list<Kind extends NamedKind>(kind: Kind): Items[Kind][] {
    const visible: Items[Kind][] = [];
    for (const connector of this.connectors()) {
      const listing = this.listingOf(connector);
      if (!listing) continue;
      for (const { own, exposed } of this.#table(kind, connector, listing).values()) {
        if (!this.#mayUse(kind, { connector, listing, item: own })) continue;
        visible.push(kind === "tools" ? (admittingMarkers(connector, exposed as Tool) as Items[Kind]) : exposed);
      }
    }
    return visible;
  }

  /** The connectors that a name could belong to, on or off. */
  owners(name: string): Connector[] {
    const { connectors } = this.parts;
    const scoped = this.scope.only && connectors.find(this.scope.only);
    if (this.scope.only) return scoped ? [scoped] : [];
    return possibleOwners(connectors.list(), name);
  }

  findUsable<Kind extends NamedKind>(kind: Kind, name: string): Found<Kind> | undefined {
    const found = this.#find(kind, name);
    return found && this.#mayUse(kind, found) ? found : undefined;
  }

  #find<Kind extends NamedKind>(kind: Kind, name: string): Found<Kind> | undefined {
    for (const connector of this.owners(name)) {
      const listing = this.listingOf(connector);
      const item = listing && this.#table(kind, connector, listing).get(name)?.own;
      if (listing && item) return { connector, listing, item };
    }
    return kind === "tools" ? (this.#findForPage(name) as Found<Kind> | undefined) : undefined;
  }

  /** A page's call names a tool as its server does. It counts where only one connector with pages has that tool. */
  #findForPage(name: string): Found<"tools"> | undefined {
    if (this.scope.only || !objectOr(this.client.profile.capabilities.extensions)[APPS_EXTENSION]) return undefined;
    const [found, rival] = this.connectors().flatMap((connector) => {
      const listing = this.listingOf(connector);
      const item = listing && toolNamed(listing, name);
      return item && listing.tools.some(pageOf) ? [{ connector, listing, item }] : [];
    });
    return rival ? undefined : found;
  }

  #mayUse(kind: NamedKind, { connector, listing, item }: Found<NamedKind>): boolean {
    if (!connector.enabled || !this.allows(kind, connector, item.name)) return false;
    return kind !== "tools" || !this.parts.upstreams.listings.isHeld(connector, this.client, listing, item.name);
  }

  /** Whether the agent could use this name if the connector turned out to have it. */
  mightUse(kind: NamedKind, connector: Connector, name: string): boolean {
    return this.allows(kind, connector, this.ownName(connector, name));
  }

  ownName(connector: Connector, name: string): string {
    return this.scope.only ? name : ownNameIn(name, connector);
  }

  allows(kind: NamedKind, connector: Connector, name: string): boolean {
    const { agent } = this.client;
    return (
      this.covers(connector) && (kind === "tools" ? mayUseTool(agent, connector, name) : mayUseWhole(agent, connector))
    );
  }

  #table<Kind extends NamedKind>(kind: Kind, connector: Connector, listing: Listing): Table<Items[Kind]> {
    const items = listing[kind] as readonly Items[Kind][];
    const rivals = this.scope.only ? [] : rivalsOf(this.parts.connectors.list(), connector);
    if (rivals.length > 0) {
      const taken = rivals.flatMap((rival) => {
        const theirs = this.listingOf(rival);
        return theirs ? [this.#table(kind, rival, theirs)] : [];
      });
      return renameAll(connector.id, items, (name) => taken.some((table) => table.has(name)));
    }
    const tables = this.scope.only ? ownTables : mergedTables;
    let table = tables.get(items);
    if (!table) {
      const asItIs = (own: Named): [string, Renamed<Named>] => [own.name, { own, exposed: own }];
      table = this.scope.only ? new Map(items.map(asItIs)) : renameAll(connector.id, items);
      tables.set(items, table);
    }
    return table as Table<Items[Kind]>;
  }
}
