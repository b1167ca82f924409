import { randomUUID } from "node:crypto";
import type { JsonObject } from "../contracts/common.ts";
import { isObject, type Message, objectOr, RpcError, rpcCodes } from "../protocol/json-rpc.ts";
import type { Caller } from "../upstream/client.ts";
import { CallEnded } from "../upstream/server-requests.ts";
import type { Call } from "./call.ts";
import type { Session } from "./session.ts";

const STATE_PREFIX = "hushport-waiting:";
const PARKED_MS = 3_600_000;
const MAX_PARKED = 100;

interface Question {
  readonly request: JsonObject;
  answer(result: JsonObject): void;
  refuse(error: Error): void;
}

/**
 * A modern agent cannot be sent a request. When an older server asks one, the call is answered with `input_required`
 * and stays open upstream, until the agent comes back with the input.
 */
export class ParkedCall implements Caller {
  isCancelled = false;
  onCancel: (() => void) | undefined;
  isAllowed: (() => boolean) | undefined;
  readonly client: Session;
  readonly logLevel: string | undefined;
  #state = "";
  readonly #questions = new Map<string, Question>();
  readonly #outcome: Promise<JsonObject>;
  #asked = 0;
  #progressToken: unknown;
  #call: Call;
  #onQuestion: (() => void) | undefined;
  #expiry: NodeJS.Timeout | undefined;

  private constructor(
    call: Call,
    private readonly subject: string,
    work: (caller: ParkedCall) => Promise<JsonObject>,
  ) {
    this.#call = call;
    this.client = call.client;
    this.logLevel = call.logLevel;
    this.#outcome = work(this);
  }

  static run(
    call: Call,
    method: string,
    params: JsonObject,
    work: (caller: ParkedCall) => Promise<JsonObject>,
  ): Promise<JsonObject> {
    const subject = JSON.stringify([method, params.name ?? params.uri]);
    const state = params.requestState;
    if (typeof state !== "string" || !state.startsWith(STATE_PREFIX))
      return new ParkedCall(call, subject, work).#wait(call, params);
    const parked = call.client.parked.get(state);
    if (parked?.subject !== subject)
      throw new RpcError(rpcCodes.invalidParams, "That requestState has expired or is not valid");
    parked.#unpark();
    for (const [key, result] of Object.entries(objectOr(params.inputResponses))) {
      if (isObject(result)) parked.#take(key)?.answer(result);
    }
    return parked.#wait(call, params);
  }

  /** Each round is a request of its own, with its own progress token. */
  notify(message: Message): void {
    if (message.method !== "notifications/progress") this.#call.notify(message);
    else if (this.#progressToken !== undefined)
      this.#call.notify({ ...message, params: { ...message.params, progressToken: this.#progressToken } });
  }

  ask(method: string, params: JsonObject | undefined, signal?: AbortSignal): Promise<JsonObject> {
    const key = `input-${++this.#asked}`;
    return new Promise<JsonObject>((answer, refuse) => {
      this.client.requireCapabilityFor(method);
      this.#questions.set(key, { request: { method, params: params ?? {} }, answer, refuse });
      signal?.addEventListener("abort", () => this.#take(key)?.refuse(new RpcError(rpcCodes.internal, "Withdrawn")));
      this.#onQuestion?.();
    });
  }

  cancel(): void {
    this.isCancelled = true;
    this.#unpark();
    this.#refuseQuestions();
    this.onCancel?.();
  }

  #refuseQuestions(): void {
    for (const key of this.#questions.keys()) this.#take(key)?.refuse(new CallEnded());
  }

  #take(key: string): Question | undefined {
    const question = this.#questions.get(key);
    this.#questions.delete(key);
    return question;
  }

  #unpark(): void {
    clearTimeout(this.#expiry);
    this.client.parked.delete(this.#state);
  }

  async #wait(call: Call, params: JsonObject): Promise<JsonObject> {
    this.#progressToken = objectOr(params._meta).progressToken;
    this.#call = call;
    call.onCancel = () => this.cancel();
    call.isAllowed = () => this.isAllowed?.() ?? true;
    const asked = new Promise<undefined>((resolve) => {
      this.#onQuestion = () => setImmediate(resolve, undefined);
      if (this.#questions.size > 0) this.#onQuestion();
    });
    const result = await Promise.race([this.#outcome, asked]);
    if (result) {
      this.#refuseQuestions();
      return result;
    }
    const { parked } = this.client;
    if (parked.size >= MAX_PARKED) parked.values().next().value?.cancel();
    this.#state = STATE_PREFIX + randomUUID();
    parked.set(this.#state, this);
    this.#expiry = setTimeout(() => this.cancel(), PARKED_MS).unref();
    const inputRequests = Object.fromEntries([...this.#questions].map(([key, { request }]) => [key, request]));
    return { resultType: "input_required", inputRequests, requestState: this.#state };
  }
}
