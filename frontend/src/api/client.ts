import {
  type Endpoint,
  endpoints,
  type Input,
  type Output,
  type PlainEndpoint,
  type StreamEndpoint,
} from "@hushport/agent-runtime/contracts/api";
import { Problem } from "@hushport/agent-runtime/contracts/common";
import { decode } from "@hushport/agent-runtime/contracts/decode";
import * as Schema from "effect/Schema";
import { createStore } from "@/lib/store";
import { whoAnswers } from "./proof";

export const TOKEN_KEY = "hushport.session";

export const connection = createStore<"opening" | "ready" | "signed-out" | "offline">("opening");

export class ApiError extends Error {
  readonly code: string;
  readonly field?: string;

  constructor({ code, message, field }: Problem) {
    super(message);
    this.code = code;
    this.field = field;
  }
}

export const codeOf = (error: unknown): string | undefined => (error instanceof ApiError ? error.code : undefined);

const isFailure = Schema.is(Schema.Struct({ error: Problem }));

const unavailable = (): ApiError =>
  new ApiError({ code: "runtime-unavailable", message: "Hushport did not answer. Run `hushport open`." });

/** Any program may have taken the port since the last request. */
async function authorization(): Promise<string> {
  const token = localStorage.getItem(TOKEN_KEY);
  const answerer = token && (await whoAnswers(token));
  if (answerer === "our-runtime") return `Bearer ${token}`;
  if (answerer === "nobody") throw unavailable();
  if (token === localStorage.getItem(TOKEN_KEY)) connection.set("signed-out");
  throw new ApiError({ code: "unauthorized", message: "This browser is not signed in. Run `hushport open`." });
}

async function send(endpoint: Endpoint, input: object, signal?: AbortSignal): Promise<Response> {
  const [method, path = ""] = endpoint.split(" ");
  const inQuery = method === "GET" || method === "DELETE";
  const query = inQuery ? String(new URLSearchParams(Object.entries(input))) : "";
  const needsSession = endpoint !== "POST /api/session";
  const response = await fetch(query ? `${path}?${query}` : path, {
    method,
    signal,
    cache: "no-store",
    headers: { "content-type": "application/json", ...(needsSession && { authorization: await authorization() }) },
    body: inQuery ? undefined : JSON.stringify(input),
  }).catch((error: unknown) => {
    throw signal?.aborted ? error : unavailable();
  });
  if (response.ok) return response;
  if (response.status === 401 && needsSession) connection.set("signed-out");
  const body: unknown = await response.json().catch(() => undefined);
  const unexplained = { code: "internal", message: `Hushport answered ${response.status}. Run \`hushport doctor\`.` };
  throw new ApiError(isFailure(body) ? body.error : unexplained);
}

const read = <E extends Endpoint>(endpoint: E, value: unknown): Output<E> =>
  decode<Output<E>>(endpoints[endpoint].output, value);

export async function call<E extends PlainEndpoint>(
  endpoint: E,
  input: Input<E>,
  signal?: AbortSignal,
): Promise<Output<E>> {
  return read(endpoint, await (await send(endpoint, input, signal)).json());
}

export async function* stream<E extends StreamEndpoint>(
  endpoint: E,
  input: Input<E>,
  signal: AbortSignal,
): AsyncGenerator<Output<E>> {
  const reader = (await send(endpoint, input, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) if (line.trim()) yield read(endpoint, JSON.parse(line));
  }
}
