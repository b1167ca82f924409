import type { JsonObject } from "../../contracts/common.ts";
import { methodNotFound, RpcError, rpcCodes } from "../../protocol/json-rpc.ts";
import type { Call } from "../call.ts";
import { forward } from "./forward.ts";

async function listTasks(call: Call, params: JsonObject): Promise<JsonObject> {
  const { view, parts } = call.client;
  const running = view
    .wholeConnectors()
    .filter((connector) => !connector.shared && view.listingOf(connector)?.capabilities.tasks)
    .filter(({ id }) => parts.upstreams.pool.held(id, call.client));
  const tasks: unknown[] = [];
  for (const connector of running) {
    const page = await forward(call, connector, "tasks/list", params).catch((): JsonObject => ({}));
    if (Array.isArray(page.tasks)) tasks.push(page.tasks);
  }
  return { tasks: tasks.flat() };
}

/** Tasks and other extensions pass where it is known which connector is meant. */
export function passOn(call: Call, params: JsonObject, method: string): Promise<JsonObject> {
  const { view, scope, taskOwners, parts } = call.client;
  if (method === "tasks/list" && !scope.only) return listTasks(call, params);
  const isOfTask = method.startsWith("tasks/");
  const [ownerId, rivalId] = (isOfTask && taskOwners.get(params.taskId)) || [];
  if (rivalId)
    throw new RpcError(rpcCodes.invalidParams, `Both ${ownerId} and ${rivalId} have a task of that id: use /mcp/ID`);
  const owner = ownerId === undefined ? undefined : parts.connectors.find(ownerId);
  const connector = owner && view.covers(owner) ? owner : view.wholeConnector(scope.only);
  if (!connector || (isOfTask && !owner && connector.shared)) throw methodNotFound();
  call.isAllowed = () => view.covers(connector);
  return forward(call, connector, method, params);
}
