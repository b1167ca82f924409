import type * as Schema from "effect/Schema";
import { ConnectorInput, ConnectorView } from "../connector-contract.ts";
import { type Endpoint, endpoints } from "../contracts/api.ts";
import { JsonObject } from "../contracts/common.ts";
import { decode } from "../contracts/decode.ts";
import { HushportError } from "../contracts/errors.ts";
import { limits } from "../contracts/limits.ts";

export function bodyTooLarge(): HushportError {
  return new HushportError("too-large", `A request's body may be at most ${limits.adminBodyBytes / 2 ** 20} MiB.`);
}

async function readBody(request: Request): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = request.body?.getReader();
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
    size += read.value.length;
    if (size <= limits.adminBodyBytes) chunks.push(read.value);
    else throw bodyTooLarge();
  }
  try {
    return size === 0 ? {} : JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks)));
  } catch {
    throw new HushportError("invalid-input", "The request's body is not valid JSON.");
  }
}

const isViewOnly = (field: string): boolean =>
  Object.hasOwn(ConnectorView.fields, field) && !Object.hasOwn(ConnectorInput.fields, field);

export async function readInput(endpoint: Endpoint, request: Request, url: URL): Promise<unknown> {
  const schema: Schema.Codec<unknown, unknown> = endpoints[endpoint].input;
  if (request.method === "GET" || request.method === "DELETE")
    return decode(schema, Object.fromEntries(url.searchParams));
  const body = decode(JsonObject, await readBody(request));
  if (endpoint !== "POST /api/agent/connectors") return decode(schema, body);
  return decode(schema, Object.fromEntries(Object.entries(body).filter(([key]) => !isViewOnly(key))), { strict: true });
}
