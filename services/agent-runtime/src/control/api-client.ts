import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import type { Input, Output, PlainEndpoint, StreamEndpoint } from "../contracts/api.ts";
import { HushportError, systemCode } from "../contracts/errors.ts";
import type { RuntimeStatus } from "../contracts/runtime.ts";
import { type RuntimeLink, runtimeGone } from "./runtime-link.ts";

function notHushport(link: RuntimeLink, response: IncomingMessage): HushportError {
  const message = `${link.url} did not answer as a Hushport runtime does (HTTP ${response.statusCode}).`;
  return new HushportError("runtime-unavailable", message);
}

async function* linesOf(link: RuntimeLink, response: IncomingMessage): AsyncGenerator<unknown> {
  let pending = "";
  try {
    for await (const chunk of response.setEncoding("utf8")) {
      const [first, ...rest] = chunk.split("\n");
      pending += first;
      for (const next of rest) {
        if (pending) yield JSON.parse(pending);
        pending = next;
      }
    }
    if (pending) yield JSON.parse(pending);
  } catch (error) {
    throw error instanceof SyntaxError ? notHushport(link, response) : runtimeGone();
  }
}

async function bodyOf<T>(link: RuntimeLink, response: IncomingMessage): Promise<T> {
  const values: unknown[] = [];
  for await (const value of linesOf(link, response)) values.push(value);
  if (values.length !== 1 || !(values[0] instanceof Object)) throw notHushport(link, response);
  return values[0] as T;
}

async function send(link: RuntimeLink, route: string, input: object): Promise<IncomingMessage> {
  const [method = "", path = ""] = route.split(" ");
  const given = Object.entries(input).filter(([, value]) => value !== undefined);
  const hasBody = method !== "GET" && method !== "DELETE";
  const query = hasBody || given.length === 0 ? "" : `?${new URLSearchParams(given)}`;
  const request = await link.request(method, path + query, hasBody ? { "content-type": "application/json" } : {});
  request.on("error", () => undefined).end(hasBody ? JSON.stringify(input) : undefined);
  const [response] = await once(request, "response").catch((error) => {
    const message = `The runtime at ${link.url} did not answer (${systemCode(error)}). Run \`hushport status\`.`;
    throw new HushportError("runtime-unavailable", message);
  });
  if (response.statusCode === 200) return response;
  const { error } = await bodyOf<{ error?: Partial<HushportError> }>(link, response);
  if (!error?.code || !error.message) throw notHushport(link, response);
  throw new HushportError(error.code, error.message, error.field);
}

export async function callApi<E extends PlainEndpoint>(
  link: RuntimeLink,
  endpoint: E,
  input: Input<E>,
): Promise<Output<E>> {
  return bodyOf(link, await send(link, endpoint, input));
}

export async function* streamApi<E extends StreamEndpoint>(
  link: RuntimeLink,
  endpoint: E,
  input: Input<E>,
): AsyncGenerator<Output<E>> {
  yield* linesOf(link, await send(link, endpoint, input)) as AsyncGenerator<Output<E>>;
}

export type ControlRoute = "GET /runtime/status" | "POST /runtime/stop" | "POST /runtime/restart";

/** The host answers these itself, without loading Next.js. */
export async function control(link: RuntimeLink, route: ControlRoute): Promise<RuntimeStatus> {
  return bodyOf(link, await send(link, route, {}));
}
