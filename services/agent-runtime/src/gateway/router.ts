import { limits } from "../contracts/limits.ts";
import { errorResponse, type Message, type RequestId, RpcError, rpcCodes } from "../protocol/json-rpc.ts";
import { Call, type Reply } from "./call.ts";
import { claimedLogLevel } from "./envelope.ts";
import { methodFor } from "./methods/table.ts";
import { fitResult, withoutEnvelope } from "./revision-fit.ts";
import type { Session } from "./session.ts";

export type Request = Message & { readonly id: RequestId; readonly method: string };

export const isRequest = (message: Message): message is Request =>
  message.method !== undefined && message.id !== undefined;

async function answer(call: Call, { id, method, params = {} }: Request): Promise<void> {
  const session = call.client;
  try {
    if (session.calls.size > limits.openRequests) {
      throw new RpcError(rpcCodes.invalidRequest, `At most ${limits.openRequests} requests may be open in one session`);
    }
    const isModern = session.era === "modern";
    const result = await methodFor(session.era, method)(call, isModern ? withoutEnvelope(params) : params, method);
    call.finish({ jsonrpc: "2.0", id, result: fitResult(session, method, result) });
  } catch (error) {
    call.finish(errorResponse(id, error));
  }
}

/** Every request of every agent, by every front, passes here. */
export function routeRequest(session: Session, request: Request, reply: Reply): Call {
  const logLevel = session.era === "modern" ? claimedLogLevel(request) : session.logLevel;
  const call = new Call(session, request.id, reply, logLevel);
  session.lastUsed = Date.now();
  session.parts.agents.seen(session.agent.name);
  void answer(call, request);
  return call;
}

function tellServers(session: Session, message: Message): void {
  for (const { connection } of session.parts.upstreams.pool.heldBy(session)) connection?.tell(message);
}

/** Notifications, and answers to a server's requests. */
export function routeOther(session: Session, message: Message): void {
  if (message.method === undefined) {
    session.asks.settle(message);
    return;
  }
  if (message.method === "notifications/cancelled") {
    for (const call of session.calls) if (call.id === message.params?.requestId) call.cancel();
  } else if (message.method === "notifications/roots/list_changed") {
    session.roots.forget();
    tellServers(session, message);
  } else if (message.method !== "notifications/initialized" && session.view.wholeConnector(session.scope.only)) {
    tellServers(session, message);
  }
}
