import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { JsonObject } from "../contracts/common.ts";
import { HushportError } from "../contracts/errors.ts";
import { objectOr } from "../protocol/json-rpc.ts";
import type { Caller } from "./client.ts";

const MAX_ROUNDS = 100;
const EMPTY_ROUND_PAUSE_MS = 250;

function askFor(caller: Caller, request: JsonObject): Promise<JsonObject> {
  const params = objectOr(request.params);
  const needsId = request.method === "elicitation/create" && params.mode === "url";
  return caller.ask(String(request.method), needsId ? { elicitationId: randomUUID(), ...params } : params);
}

/** For an older agent, plays out a modern server's `input_required` results as requests to that agent. */
export async function withInputRounds(
  caller: Caller,
  params: JsonObject | undefined,
  send: (params: JsonObject | undefined) => Promise<JsonObject>,
): Promise<JsonObject> {
  let result = await send(params);
  for (let round = 0; result.resultType === "input_required"; round++) {
    if (round === MAX_ROUNDS)
      throw new HushportError("server-error", `The server asked for input ${MAX_ROUNDS} times in one call.`);
    const answers: [string, JsonObject][] = [];
    for (const [key, request] of Object.entries(objectOr(result.inputRequests))) {
      answers.push([key, await askFor(caller, objectOr(request))]);
    }
    if (answers.length === 0) await sleep(EMPTY_ROUND_PAUSE_MS);
    const inputResponses = answers.length > 0 ? Object.fromEntries(answers) : undefined;
    result = await send({ ...params, inputResponses, requestState: result.requestState });
  }
  return result;
}
