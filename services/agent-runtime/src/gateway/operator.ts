import { randomUUID } from "node:crypto";
import { isToolOn } from "../agents/access.ts";
import type { Connector } from "../connector-contract.ts";
import type { CallOutcome, CallRequest, Offerings, TestOutcome } from "../contracts/catalogue.ts";
import type { Environment, JsonObject, Problem } from "../contracts/common.ts";
import { asHushportError, HushportError } from "../contracts/errors.ts";
import { type Message, methodNotFound, RpcError } from "../protocol/json-rpc.ts";
import { type Caller, type Client, type Owner, plainProfile } from "../upstream/client.ts";
import type { Connection } from "../upstream/connection.ts";
import { type Listing, toolNamed } from "../upstream/listing.ts";
import { LISTING_WAIT_MS } from "../upstream/listings.ts";
import { within } from "../upstream/within.ts";
import type { GatewayParts } from "./parts.ts";
import { withoutModernFields } from "./revision-fit.ts";

/** The name in the activity log of calls that the person makes; no agent can have it. */
const PERSON = "(you)";

const refuse = (): Promise<JsonObject> => Promise.reject(methodNotFound());

function clientFor(owner: Owner): Client {
  return {
    owner,
    profile: plainProfile,
    era: "legacy",
    isListening: false,
    subscriptions: new Map(),
    // A probe is free over HTTP; over stdio it can end an older server.
    firstEraFor: ({ transport }) => (transport === "http" ? "modern" : "legacy"),
    roots: { varyByCall: false, placeFor: async () => ({ key: "", folder: owner.folder }) },
    notify() {},
    ask: refuse,
  };
}

function failure(error: unknown): { ok: false; error: Problem } {
  const problem = error instanceof RpcError ? new HushportError("server-error", error.message) : asHushportError(error);
  return { ok: false, error: problem.toJSON() };
}

/** What the person does to a connector from the CLI or the UI. */
export class Operator {
  readonly #person = clientFor({ key: "person" });

  constructor(private readonly parts: GatewayParts) {}

  /** With `launch`, the server starts as it would through `stdio --connector` in that folder and environment. */
  async test(id: string, launch?: { readonly cwd: string; readonly env: Environment }): Promise<TestOutcome> {
    const connector = this.parts.connectors.get(id);
    const { pool, health } = this.parts.upstreams;
    const isHeld = !launch && !pool.held(id, this.#person);
    const client = isHeld
      ? this.#person
      : clientFor({ key: randomUUID(), env: launch?.env, inheritsAll: Boolean(launch), folder: launch?.cwd });
    health.clear(id);
    try {
      const lease = await pool.lease(id, client, undefined);
      await lease.connection?.lists.read("tools");
      const { tools } = (await lease.opened).lists.current;
      await this.parts.upstreams.saved();
      const toolNames = tools.map(({ name }) => name).filter((name) => isToolOn(connector, name));
      return { ok: true, toolCount: toolNames.length, toolNames };
    } catch (error) {
      return failure(error);
    } finally {
      if (!isHeld) pool.release(client);
      if (!isHeld) void pool.end(({ owner }) => owner === client.owner);
    }
  }

  async offerings(id: string): Promise<Offerings> {
    const listing = this.#listingOf(this.parts.connectors.get(id)) ?? (await this.#connect(id)).lists.current;
    const { tools, prompts, resources, resourceTemplates, instructions } = listing;
    return { id, tools, prompts, resources, resourceTemplates, ...(instructions && { instructions }) };
  }

  async tools(id: string | undefined): Promise<{ connector: string; name: string; description?: string }[]> {
    const { connectors, upstreams } = this.parts;
    const chosen = id === undefined ? connectors.list().filter(({ enabled }) => enabled) : [connectors.get(id)];
    const unknown = chosen.filter((connector) => !this.#listingOf(connector));
    if (id === undefined) await upstreams.listings.learn(unknown, this.#person, "tools");
    else await this.offerings(id);
    return chosen.flatMap((connector) =>
      (this.#listingOf(connector)?.tools ?? [])
        .filter(({ name }) => isToolOn(connector, name))
        .map(({ name, description }) => ({ connector: connector.id, name, ...(description && { description }) })),
    );
  }

  async call(
    request: CallRequest,
    signal: AbortSignal,
    onProgress?: (progress: JsonObject) => void,
  ): Promise<CallOutcome> {
    const { connectors, scrubber, activity } = this.parts;
    const connector = connectors.get(request.id);
    const startedAt = Date.now();
    const caller: Caller = {
      client: this.#person,
      logLevel: undefined,
      get isCancelled() {
        return signal.aborted;
      },
      onCancel: undefined,
      notify: ({ method, params }: Message) => method === "notifications/progress" && params && onProgress?.(params),
      ask: refuse,
    };
    signal.addEventListener("abort", () => caller.onCancel?.(), { once: true });
    const answer = await this.#call(connector, request, caller, Boolean(onProgress)).catch(failure);
    const ended = answer.ok
      ? answer.result.isError
        ? "error"
        : "ok"
      : answer.error.code === "not-found"
        ? "denied"
        : "error";
    const tool = scrubber.text(request.tool).slice(0, 200);
    const outcome = signal.aborted ? "cancelled" : ended;
    activity.record({
      agent: PERSON,
      connector: connector.id,
      tool,
      startedAt,
      durationMs: Date.now() - startedAt,
      outcome,
    });
    return answer;
  }

  async #call(
    connector: Connector,
    { id, tool, args }: CallRequest,
    caller: Caller,
    wantsProgress: boolean,
  ): Promise<CallOutcome> {
    const { upstreams, scrubber } = this.parts;
    const unknown = (): HushportError =>
      new HushportError("not-found", `${id} has no such tool, or it is turned off. Run \`hushport tools ${id}\`.`);
    if (!isToolOn(connector, tool)) throw unknown();
    const connection = await this.#connect(id);
    if (!toolNamed(connection.lists.current, tool)) await within(LISTING_WAIT_MS, connection.reread("tools"));
    if (!toolNamed(connection.lists.current, tool)) throw unknown();
    if (upstreams.listings.isHeld(connector, this.#person, connection.lists.current, tool)) {
      throw new HushportError("forbidden", `That tool has changed and is held back. Run \`hushport changes ${id}\`.`);
    }
    const params = { name: tool, arguments: args ?? {}, ...(wantsProgress && { _meta: { progressToken: 0 } }) };
    const result = await upstreams.request(id, "tools/call", scrubber.admit(id, params), caller);
    return { ok: true, result: withoutModernFields(result) };
  }

  #listingOf(connector: Connector): Listing | undefined {
    return this.parts.upstreams.listings.of(connector, this.#person);
  }

  async #connect(id: string): Promise<Connection> {
    return (await this.parts.upstreams.pool.lease(id, this.#person, undefined)).opened;
  }
}
