import type { JsonObject } from "../../contracts/common.ts";
import { RpcError, rpcCodes } from "../../protocol/json-rpc.ts";
import type { ListKind } from "../../protocol/revisions.ts";
import { searchModeTools } from "../../tools/search-mode.ts";
import { obstacleOf } from "../../upstream/health.ts";
import type { Call } from "../call.ts";
import { wrapUri } from "../resource-uris.ts";
import { toolForLegacy } from "../revision-fit.ts";
import { sharedList } from "../shared-lists.ts";

export async function learn(call: Call, kind: ListKind, params: JsonObject = {}): Promise<void> {
  if (params.cursor) throw new RpcError(rpcCodes.invalidParams, "Invalid cursor: every list comes whole");
  const session = call.client;
  const { view, scope, parts } = session;
  const connectors = kind === "tools" ? view.connectors() : view.wholeConnectors();
  await parts.upstreams.listings.learn(connectors, session, kind, call);
  if (session.era === "legacy") session.notices.listed(kind);
  const [only] = scope.only ? connectors : [];
  const failure =
    only && !view.listingOf(only) && (obstacleOf(only) ?? parts.upstreams.health.failureOf(only.id)?.error);
  if (failure) throw failure;
}

export async function listTools(call: Call, params: JsonObject): Promise<JsonObject> {
  const { agent, view, era } = call.client;
  if (agent.search) return { tools: searchModeTools };
  await learn(call, "tools", params);
  const tools = view.list("tools");
  return { tools: sharedList(era === "legacy" ? tools.map(toolForLegacy) : tools) };
}

export async function listPrompts(call: Call, params: JsonObject): Promise<JsonObject> {
  await learn(call, "prompts", params);
  return { prompts: call.client.view.list("prompts") };
}

function resourceLister(list: "resources" | "resourceTemplates", field: "uri" | "uriTemplate") {
  return async (call: Call, params: JsonObject): Promise<JsonObject> => {
    await learn(call, "resources", params);
    const { view, scope } = call.client;
    const items = view.wholeConnectors().flatMap((connector) => {
      const own: readonly JsonObject[] = view.listingOf(connector)?.[list] ?? [];
      return scope.only ? own : own.map((item) => ({ ...item, [field]: wrapUri(connector.id, String(item[field])) }));
    });
    return { [list]: items };
  };
}

export const listResources = resourceLister("resources", "uri");
export const listResourceTemplates = resourceLister("resourceTemplates", "uriTemplate");
