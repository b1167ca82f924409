import { limits } from "../../contracts/limits.ts";
import type { Call, Outlet } from "../../gateway/call.ts";
import { isRequest, routeOther, routeRequest } from "../../gateway/router.ts";
import type { Session } from "../../gateway/session.ts";
import { errorResponse, type Message, RpcError, rpcCodes, tooLarge } from "../../protocol/json-rpc.ts";
import { isMessage } from "../../protocol/parse.ts";
import { encode } from "./encode.ts";

const MAX_BATCH = 1_000;

export const notAMessage = (): RpcError =>
  new RpcError(rpcCodes.invalidRequest, "Invalid Request: not a JSON-RPC 2.0 message");

/** A batch of revision 2025-03-26. Gives a function that cancels what is still open. */
export function routeBatch(
  session: Session,
  batch: readonly unknown[],
  outlet: Outlet,
  done: (answers: Message[]) => void,
): () => void {
  if (batch.length > MAX_BATCH)
    throw new RpcError(rpcCodes.invalidRequest, `A batch may hold at most ${MAX_BATCH} messages`);
  const calls: Call[] = [];
  let size = 0;
  const fitted = (answer: Message | undefined): Message | undefined => {
    for (const piece of answer ? encode(answer) : []) size += piece.length;
    return answer && size > limits.messageBytes ? errorResponse(answer.id ?? null, tooLarge()) : answer;
  };
  const answers = batch.map(
    (item) =>
      new Promise<Message | undefined>((finish) => {
        if (!isMessage(item)) finish(errorResponse(null, notAMessage()));
        else if (isRequest(item))
          calls.push(
            routeRequest(session, item, {
              send: (message) => outlet.send(message),
              finish: (answer) => finish(fitted(answer)),
            }),
          );
        else {
          routeOther(session, item);
          finish(undefined);
        }
      }),
  );
  void Promise.all(answers).then((all) => done(all.filter((answer) => answer !== undefined)));
  return () => {
    for (const call of calls) call.cancel();
  };
}
