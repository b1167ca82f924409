import { isDeepStrictEqual } from "node:util";
import type { Connector, ConnectorInput } from "./connector-contract.ts";
import { HushportError } from "./contracts/errors.ts";
import type { Events } from "./contracts/events.ts";
import { limits } from "./contracts/limits.ts";
import { type ConnectorFile, openConnectorStore } from "./secrets/connector-store.ts";
import { type Declaration, declare, seal } from "./secrets/declaration.ts";
import type { JsonStore } from "./storage/json-store.ts";
import type { Paths } from "./storage/paths.ts";

const notFound = (): HushportError => new HushportError("not-found", "No connector has that id. Run `hushport list`.");

function checkRevision({ id, revision }: ConnectorInput, stored: Declaration | undefined): void {
  if (revision === undefined || revision === (stored?.revision ?? 0)) return;
  if (revision === 0) {
    throw new HushportError("exists", `A connector named ${id} exists. Choose another id, or replace it.`, "id");
  }
  const happened = stored ? "changed" : "removed";
  throw new HushportError("conflict", `${id} was ${happened} since you opened it. Reload, then edit it again.`);
}

function revise(input: ConnectorInput, stored: Declaration | undefined): Declaration {
  checkRevision(input, stored);
  const next = declare(input, stored);
  return stored && isDeepStrictEqual(next, stored) ? stored : { ...next, revision: next.revision + 1 };
}

export class ConnectorsService {
  readonly #managed: ReadonlyMap<string, Connector>;
  readonly #sealed = new WeakMap<Declaration, Connector>();
  #effective: ReadonlyMap<string, Connector> = new Map();
  #list: readonly Connector[] = [];

  private constructor(
    private readonly store: JsonStore<ConnectorFile>,
    private readonly events: Events,
    managed: readonly Connector[],
  ) {
    this.#managed = new Map(managed.map((connector) => [connector.id, connector]));
    this.#publish([]);
  }

  static async open(paths: Paths, events: Events, managed: readonly Connector[]): Promise<ConnectorsService> {
    return new ConnectorsService(await openConnectorStore(paths), events, managed);
  }

  /** Effective connectors. The array, and each connector, stays the same object until it changes. */
  list(): readonly Connector[] {
    return this.#list;
  }

  find(id: string): Connector | undefined {
    return this.#effective.get(id);
  }

  get(id: string): Connector {
    const connector = this.find(id);
    if (!connector) throw notFound();
    return connector;
  }

  shadowsUserConnector(id: string): boolean {
    return this.#managed.has(id) && this.store.value.connectors.some((stored) => stored.id === id);
  }

  /** What `save` would store for a new connector, or the error that it would raise. It stores nothing. */
  preview(input: ConnectorInput): Connector {
    return seal({ ...declare(input), revision: 1 });
  }

  /** Saves all or none, in one write, then emits `connector` for each that changed. */
  async save(...inputs: readonly ConnectorInput[]): Promise<void> {
    const changed = new Set<string>();
    await this.store.update((file) => {
      const byId = new Map(file.connectors.map((stored) => [stored.id, stored]));
      for (const input of inputs) {
        this.#checkNotManaged(input.id);
        const stored = byId.get(input.id);
        if (!stored) this.#checkRoom(byId);
        const next = revise(input, stored);
        if (next !== stored) changed.add(input.id);
        byId.set(input.id, next);
      }
      return changed.size > 0 ? { ...file, connectors: [...byId.values()] } : file;
    });
    if (changed.size > 0) this.#publish(changed);
  }

  async remove(id: string): Promise<void> {
    this.#checkNotManaged(id);
    await this.store.update((file) => {
      const connectors = file.connectors.filter((stored) => stored.id !== id);
      if (connectors.length === file.connectors.length) throw notFound();
      return { ...file, connectors };
    });
    this.#publish([id]);
  }

  close(): Promise<void> {
    return this.store.close();
  }

  #checkNotManaged(id: string): void {
    const connector = this.#managed.get(id);
    if (!connector) return;
    const place = connector.managed?.declaredIn ?? "settings.yaml";
    throw new HushportError(
      "managed",
      `${id} is managed by ${place}. Change it there, then run \`hushport restart\`.`,
      "id",
    );
  }

  #checkRoom(stored: ReadonlyMap<string, Declaration>): void {
    const managedOnly = [...this.#managed.keys()].filter((id) => !stored.has(id)).length;
    if (stored.size + managedOnly < limits.connectors) return;
    const limit = limits.connectors.toLocaleString("en-US");
    throw new HushportError("too-large", `The limit is ${limit} connectors. Remove one first.`);
  }

  #publish(changed: Iterable<string>): void {
    const own = this.store.value.connectors.map((stored): [string, Connector] => {
      const connector = this.#sealed.get(stored) ?? seal(stored);
      this.#sealed.set(stored, connector);
      return [stored.id, connector];
    });
    this.#effective = new Map([...own, ...this.#managed]);
    this.#list = [...this.#effective.values()];
    for (const id of changed) this.events.emit("connector", id);
  }
}
