import type { Connector } from "../../connector-contract.ts";
import type { JsonObject } from "../../contracts/common.ts";
import { objectOr, RpcError, rpcCodes } from "../../protocol/json-rpc.ts";
import { listKinds } from "../../protocol/revisions.ts";
import { cancelled } from "../../upstream/peer.ts";
import type { Call } from "../call.ts";
import type { Listener } from "../notices.ts";
import { listsUri, unwrapUri } from "../resource-uris.ts";
import type { Session } from "../session.ts";
import { forward, type Sender, textParam } from "./forward.ts";

const MAX_SUBSCRIPTIONS = 10_000;

interface Located {
  readonly connector: Connector;
  readonly uri: string;
}

function notFound({ era }: Session, uri: string): RpcError {
  return new RpcError(era === "modern" ? rpcCodes.invalidParams : rpcCodes.resourceNotFound, "Resource not found", {
    uri,
  });
}

/** A server's own URI, as its text may mention one, resolves too where only one connector can have it. */
export function locate(session: Session, asked: string): Located {
  const { view, scope } = session;
  const named = scope.only ? { id: scope.only, uri: asked } : unwrapUri(asked);
  const connector = view.wholeConnector(named?.id);
  if (named && connector) return { connector, uri: named.uri };
  const [owner, rival] = (named ? [] : view.wholeConnectors()).filter((each) => {
    const listing = view.listingOf(each);
    return listing && listsUri(listing, asked);
  });
  if (!owner) throw notFound(session, asked);
  if (!rival) return { connector: owner, uri: asked };
  throw new RpcError(
    rpcCodes.invalidParams,
    `Several connectors have this resource: ask for hushport://${owner.id}/ and its URI`,
    { uri: asked },
  );
}

export async function readResource(sender: Sender, params: JsonObject): Promise<JsonObject> {
  const asked = textParam(params, "uri");
  const { connector, uri } = locate(sender.client, asked);
  const result = await forward(sender, connector, "resources/read", { ...params, uri }).catch((error: unknown) => {
    const isMissing =
      error instanceof RpcError && error.code === rpcCodes.resourceNotFound && sender.client.era === "modern";
    throw isMissing
      ? new RpcError(rpcCodes.invalidParams, error.message, { ...objectOr(error.data), uri: asked })
      : error;
  });
  if (sender.client.scope.only || asked !== uri || !Array.isArray(result.contents)) return result;
  const asAsked = (part: JsonObject): JsonObject =>
    unwrapUri(String(part.uri))?.uri === uri ? { ...part, uri } : part;
  return { ...result, contents: result.contents.map(objectOr).map(asAsked) };
}

async function follow(call: Call, { resources }: Listener, asked: string): Promise<void> {
  const session = call.client;
  const { connector, uri } = locate(session, asked);
  if (resources.size >= MAX_SUBSCRIPTIONS) {
    throw new RpcError(rpcCodes.invalidParams, `At most ${MAX_SUBSCRIPTIONS} resources may be subscribed to`);
  }
  const lease = await session.parts.upstreams.pool.lease(connector.id, session, call);
  lease.isUsed = true;
  const connection = await lease.opened;
  resources.set(asked, { connectorId: connector.id, uri });
  await connection.watches.follow(uri).catch((error: unknown) => {
    resources.delete(asked);
    throw error;
  });
}

function dropUnwanted(session: Session): void {
  for (const lease of session.parts.upstreams.pool.heldBy(session)) lease.dropUnwantedWatches();
}

export async function subscribe(call: Call, params: JsonObject): Promise<JsonObject> {
  await follow(call, call.client.listener, textParam(params, "uri"));
  return {};
}

export function unsubscribe({ client }: Call, params: JsonObject): JsonObject {
  client.listener.resources.delete(textParam(params, "uri"));
  dropUnwanted(client);
  return {};
}

/** Stays open until the agent cancels it or its session ends. */
export async function listen(call: Call, params: JsonObject): Promise<JsonObject> {
  const session = call.client;
  const filter = objectOr(params.notifications);
  const kinds = listKinds.filter((kind) => filter[`${kind}ListChanged`] === true);
  const listener: Listener = { outlet: call.reply, subscriptionId: call.id, kinds, resources: new Map() };
  const ended = new Promise<void>((end) => (call.onCancel = end));
  const uris = [filter.resourceSubscriptions].flat().filter((uri) => typeof uri === "string");
  await Promise.allSettled(uris.slice(0, MAX_SUBSCRIPTIONS).map((uri) => follow(call, listener, uri)));
  const agreed = Object.fromEntries(kinds.map((kind) => [`${kind}ListChanged`, true]));
  const resourceSubscriptions = listener.resources.size > 0 ? [...listener.resources.keys()] : undefined;
  if (!call.isOver) session.notices.open(listener, { ...agreed, resourceSubscriptions });
  await ended;
  session.notices.listeners.delete(listener);
  dropUnwanted(session);
  throw cancelled();
}
