import type { ActivityEntry } from "../../contracts/activity.ts";
import type { Tool } from "../../contracts/catalogue.ts";
import type { JsonObject } from "../../contracts/common.ts";
import { HushportError } from "../../contracts/errors.ts";
import { RpcError, rpcCodes } from "../../protocol/json-rpc.ts";
import { headerAgrees, mirroredArguments } from "../../protocol/param-headers.ts";
import { stepSearch } from "../../tools/search-mode.ts";
import type { Call } from "../call.ts";
import { sharedList } from "../shared-lists.ts";
import type { Found } from "../view.ts";
import { findLive, forward, type Sender, textParam } from "./forward.ts";
import { learn } from "./lists.ts";

const NAME_SHOWN = 200;

function checkParamHeaders({ reply: { headers } }: Call, tool: Tool, args: unknown): void {
  for (const [header, value] of headers ? mirroredArguments(tool, args) : []) {
    if (!headerAgrees(headers?.[header.toLowerCase()], value)) {
      throw new RpcError(rpcCodes.headerMismatch, `Header mismatch: ${header} must agree with the body`);
    }
  }
}

function record(
  sender: Sender,
  name: string,
  found: Found<"tools"> | undefined,
  began: number,
  outcome: ActivityEntry["outcome"],
): void {
  const { view, parts, agent } = sender.client;
  const connector = found?.connector ?? view.owners(name).at(-1);
  const tool =
    found?.item.name ?? parts.scrubber.text(connector ? view.ownName(connector, name) : name).slice(0, NAME_SHOWN);
  const durationMs = performance.now() - began;
  const startedAt = Date.now() - Math.round(durationMs);
  parts.activity.record({ agent: agent.name, connector: connector?.id ?? "", tool, startedAt, durationMs, outcome });
}

async function callNamed(
  sender: Sender,
  params: JsonObject,
  check: ((tool: Tool) => void) | undefined,
): Promise<JsonObject> {
  const name = textParam(params, "name");
  const { view, parts } = sender.client;
  const began = performance.now();
  let found: Found<"tools"> | undefined;
  let outcome: ActivityEntry["outcome"] | undefined = "error";
  try {
    const finding = findLive(sender, "tools", name);
    found = finding instanceof Promise ? await finding : finding;
    if (!found) {
      outcome = "denied";
      throw new RpcError(rpcCodes.invalidParams, `Unknown tool: ${name.slice(0, NAME_SHOWN)}`);
    }
    const { connector, item } = found;
    sender.isAllowed = () => view.allows("tools", parts.connectors.find(connector.id) ?? connector, item.name);
    outcome = "denied";
    check?.(item);
    outcome = "error";
    const result = await forward(sender, connector, "tools/call", { ...params, name: item.name });
    outcome = result.resultType === "input_required" ? undefined : result.isError ? "error" : "ok";
    return result;
  } catch (error) {
    if (!(error instanceof HushportError)) throw error;
    return { content: [{ type: "text", text: error.message }], isError: true };
  } finally {
    if (outcome) record(sender, name, found, began, sender.isCancelled ? "cancelled" : outcome);
  }
}

async function callInSearchMode(sender: Sender, params: JsonObject, call: Call): Promise<JsonObject> {
  const visible = async (): Promise<readonly Tool[]> => {
    await learn(call, "tools");
    return sharedList(call.client.view.list("tools"));
  };
  const name = textParam(params, "name");
  const step = await stepSearch(name, params.arguments, visible);
  if (!step) throw new RpcError(rpcCodes.invalidParams, `Unknown tool: ${name.slice(0, NAME_SHOWN)}`);
  return "result" in step ? step.result : callNamed(sender, { ...params, ...step.call }, step.check);
}

export function callTool(sender: Sender, params: JsonObject, call: Call): Promise<JsonObject> {
  return call.client.agent.search
    ? callInSearchMode(sender, params, call)
    : callNamed(sender, params, (tool) => checkParamHeaders(call, tool, params.arguments));
}
