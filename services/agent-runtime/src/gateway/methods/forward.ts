import type { Connector } from "../../connector-contract.ts";
import type { JsonObject } from "../../contracts/common.ts";
import { objectOr, RpcError, rpcCodes } from "../../protocol/json-rpc.ts";
import { LISTING_WAIT_MS } from "../../upstream/listings.ts";
import { within } from "../../upstream/within.ts";
import type { Call } from "../call.ts";
import type { ParkedCall } from "../parked-call.ts";
import { wrapLinks } from "../resource-uris.ts";
import type { Found, NamedKind } from "../view.ts";

const MAX_TASKS = 1_000;

/** A call as it stands towards a server: the agent's own request, or one that may outlast it. */
export type Sender = Call | ParkedCall;

export function textParam(params: JsonObject, name: string): string {
  const value = params[name];
  if (typeof value !== "string") throw new RpcError(rpcCodes.invalidParams, `Invalid params: ${name} must be a string`);
  return value;
}

/** The one way from an agent to a server. */
export async function forward(
  sender: Sender,
  connector: Connector,
  method: string,
  params: JsonObject,
): Promise<JsonObject> {
  const { parts, scope, view, taskOwners } = sender.client;
  sender.isAllowed ??= () => view.wholeConnector(connector.id) !== undefined;
  const result = await parts.upstreams.request(
    connector.id,
    method,
    parts.scrubber.admit(connector.id, params),
    sender,
  );
  const taskId = objectOr(result.task).taskId ?? result.taskId;
  if (taskId !== undefined) taskOwners.set(taskId, (taskOwners.get(taskId) ?? new Set<string>()).add(connector.id));
  if (taskOwners.size > MAX_TASKS) taskOwners.delete(taskOwners.keys().next().value);
  return scope.only ? result : wrapLinks(connector.id, view.listingOf(connector), result);
}

/** Finds what the agent may use under this name, by the list of the very connection that will get the call. */
export function findLive<Kind extends NamedKind>(
  sender: Sender,
  kind: Kind,
  name: string,
): Found<Kind> | Promise<Found<Kind> | undefined> {
  const session = sender.client;
  const known = session.view.findUsable(kind, name);
  const isLive = known && session.parts.upstreams.pool.kept(known.connector.id, session)?.connection;
  return isLive ? known : findAfterConnecting(sender, kind, name, known?.connector);
}

async function findAfterConnecting<Kind extends NamedKind>(
  sender: Sender,
  kind: Kind,
  name: string,
  listedBy: Connector | undefined,
): Promise<Found<Kind> | undefined> {
  const { view, parts } = sender.client;
  const owners = listedBy ? [listedBy] : view.owners(name).filter((owner) => view.mightUse(kind, owner, name));
  for (const { id } of owners) {
    const lease = await parts.upstreams.pool.lease(id, sender.client, sender);
    if (lease.connection && !listedBy) await within(LISTING_WAIT_MS, lease.connection.reread(kind));
    await lease.opened;
    const found = view.findUsable(kind, name);
    if (found) return found;
  }
  return undefined;
}
