import type { JsonObject } from "../../contracts/common.ts";
import { methodNotFound, objectOr, RpcError, rpcCodes } from "../../protocol/json-rpc.ts";
import { type Era, logLevels } from "../../protocol/revisions.ts";
import type { Call } from "../call.ts";
import { ParkedCall } from "../parked-call.ts";
import type { Found } from "../view.ts";
import { passOn } from "./extensions.ts";
import { findLive, forward, type Sender, textParam } from "./forward.ts";
import { discover, initialize } from "./greeting.ts";
import { listPrompts, listResources, listResourceTemplates, listTools } from "./lists.ts";
import { listen, locate, readResource, subscribe, unsubscribe } from "./resources.ts";
import { callTool } from "./tools.ts";

export type Method = (call: Call, params: JsonObject, method: string) => JsonObject | Promise<JsonObject>;

/** For the methods during which a server may ask for input. */
function asking(work: (sender: Sender, params: JsonObject, call: Call) => Promise<JsonObject>): Method {
  return (call, params, method) => {
    const mayPark = call.client.era === "modern" && call.client.canBeAsked;
    return mayPark
      ? ParkedCall.run(call, method, params, (parked) => work(parked, params, call))
      : work(call, params, call);
  };
}

async function findPrompt(sender: Sender, name: string): Promise<Found<"prompts">> {
  const found = await findLive(sender, "prompts", name);
  if (!found) throw new RpcError(rpcCodes.invalidParams, `Unknown prompt: ${name.slice(0, 200)}`);
  return found;
}

async function getPrompt(sender: Sender, params: JsonObject): Promise<JsonObject> {
  const { connector, item } = await findPrompt(sender, textParam(params, "name"));
  return forward(sender, connector, "prompts/get", { ...params, name: item.name });
}

const complete: Method = async (call, params, method) => {
  const ref = objectOr(params.ref);
  const prompt = ref.type === "ref/prompt" ? await findPrompt(call, textParam(ref, "name")) : undefined;
  const { connector, ...own } = prompt
    ? { connector: prompt.connector, name: prompt.item.name }
    : locate(call.client, textParam(ref, "uri"));
  return forward(call, connector, method, { ...params, ref: { ...ref, ...own } }).catch((error: unknown) => {
    const isNotOffered = error instanceof RpcError && error.code === rpcCodes.methodNotFound && !call.client.scope.only;
    if (isNotOffered) return { completion: { values: [] } };
    throw error;
  });
};

const setLevel: Method = async ({ client: session }, params) => {
  const level = textParam(params, "level");
  if (!logLevels.includes(level)) throw new RpcError(rpcCodes.invalidParams, "Invalid params: unknown log level");
  session.logLevel = level;
  await Promise.all(
    session.parts.upstreams.pool.heldBy(session).map(({ connection }) => connection?.setLogLevel(level)),
  );
  return {};
};

const shared: Record<string, Method> = {
  "tools/list": listTools,
  "tools/call": asking(callTool),
  "prompts/list": listPrompts,
  "prompts/get": asking(getPrompt),
  "resources/list": listResources,
  "resources/templates/list": listResourceTemplates,
  "resources/read": asking(readResource),
  "completion/complete": complete,
};

const byEra: Record<Era, Record<string, Method>> = {
  legacy: {
    initialize,
    ping: () => ({}),
    "logging/setLevel": setLevel,
    "resources/subscribe": subscribe,
    "resources/unsubscribe": unsubscribe,
  },
  modern: { "server/discover": discover, "subscriptions/listen": listen },
};

const refuse: Method = () => {
  throw methodNotFound();
};

function tableFor(era: Era, other: Era): ReadonlyMap<string, Method> {
  const refused = Object.keys(byEra[other]).map((name): [string, Method] => [name, refuse]);
  return new Map([...refused, ...Object.entries({ ...shared, ...byEra[era] })]);
}

const tables = { legacy: tableFor("legacy", "modern"), modern: tableFor("modern", "legacy") };

export const methodFor = (era: Era, name: string): Method => tables[era].get(name) ?? passOn;
