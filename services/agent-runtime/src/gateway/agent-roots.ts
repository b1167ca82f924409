import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Connector } from "../connector-contract.ts";
import type { JsonObject } from "../contracts/common.ts";
import { objectOr } from "../protocol/json-rpc.ts";
import { usesWorkingFolder } from "../secrets/placeholders.ts";
import { type Caller, digestOf, type Place } from "../upstream/client.ts";
import { within } from "../upstream/within.ts";
import { ParkedCall } from "./parked-call.ts";
import type { Session } from "./session.ts";

const ROOTS_WAIT_MS = 2_000;

function firstFolder(answer: JsonObject | undefined): string | undefined {
  const [first] = Array.isArray(answer?.roots) ? answer.roots : [];
  try {
    const path = fileURLToPath(String(objectOr(first).uri)).replace(/(?<=[^:])[\\/]$/, "");
    return statSync(path).isDirectory() ? path : undefined;
  } catch {
    return undefined;
  }
}

/** Where a session works. Sessions with different roots never share a connection. */
export class AgentRoots {
  readonly #ofCall = new WeakMap<Caller, Promise<JsonObject>>();
  #known: Promise<JsonObject | undefined> | undefined;

  constructor(private readonly session: Session) {}

  /** Modern requests over HTTP may come from several windows of one agent, so each call has to tell its own. */
  get varyByCall(): boolean {
    const { era, profile, line } = this.session;
    return era === "modern" && Boolean(profile.capabilities.roots) && !line.isOpen;
  }

  forget(): void {
    this.#known = undefined;
  }

  async placeFor(connector: Connector, caller: Caller | undefined): Promise<Place> {
    const { era, profile, owner, notices } = this.session;
    if (!profile.capabilities.roots) return { key: "", folder: owner.folder };
    if (era === "legacy" && notices.isGreeting)
      return { key: "greeting", folder: owner.folder, fixedRoots: { roots: [] } };
    const roots = await (era === "modern" ? this.#ofModern(connector, caller) : this.#ofLegacy(caller));
    const folder = firstFolder(roots) ?? owner.folder;
    return { key: digestOf(roots?.roots ?? []), folder, fixedRoots: era === "modern" ? roots : undefined };
  }

  #ofLegacy(caller: Caller | undefined): Promise<JsonObject | undefined> {
    this.#known ??= within(ROOTS_WAIT_MS, (caller ?? this.session).ask("roots/list", undefined)).catch(() => undefined);
    return this.#known;
  }

  #ofModern(connector: Connector, caller: Caller | undefined): Promise<JsonObject | undefined> | undefined {
    // Asking costs a round trip, and a modern server would ask for itself.
    if (!usesWorkingFolder(connector) && !this.session.parts.upstreams.isLegacyOnly(connector)) return undefined;
    if (!(caller instanceof ParkedCall) || (this.#known && !this.varyByCall)) return this.#known;
    const asking = this.#ofCall.get(caller) ?? caller.ask("roots/list", undefined);
    this.#ofCall.set(caller, asking);
    return asking.then((roots) => {
      this.#known = asking;
      return roots;
    });
  }
}
