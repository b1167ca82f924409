import type { JsonObject } from "../contracts/common.ts";
import { asHushportError, HushportError } from "../contracts/errors.ts";
import { limits } from "../contracts/limits.ts";

export type RequestId = string | number;

export interface RpcFailure {
  readonly code: number;
  readonly message: string;
  readonly data?: unknown;
}

/** A request has a method and an id, a notification only a method, and a response no method. */
export interface Message {
  readonly jsonrpc: "2.0";
  readonly id?: RequestId | null;
  readonly method?: string;
  readonly params?: JsonObject;
  readonly result?: JsonObject;
  readonly error?: RpcFailure;
}

export const rpcCodes = {
  parse: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  resourceNotFound: -32002,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedVersion: -32022,
} as const;

export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly data?: unknown,
  ) {
    super(message);
  }
}

export const methodNotFound = (): RpcError => new RpcError(rpcCodes.methodNotFound, "Method not found");

export const tooLarge = (): HushportError =>
  new HushportError("too-large", `One MCP message may hold at most ${limits.messageBytes / 2 ** 20} MiB.`);

export const tooDeep = (): HushportError =>
  new HushportError("too-large", `One MCP message may be nested at most ${limits.messageDepth} levels deep.`);

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const nothing: JsonObject = Object.freeze({});

export const objectOr = (value: unknown): JsonObject => (isObject(value) ? value : nothing);

export function notification(method: string, params?: JsonObject): Message {
  return { jsonrpc: "2.0", method, ...(params && { params }) };
}

export function errorResponse(id: RequestId | null, error: unknown): Message {
  if (error instanceof RpcError) {
    return { jsonrpc: "2.0", id, error: { code: error.code, message: error.message, data: error.data } };
  }
  const { code, message } = asHushportError(error);
  const isRefusal = code === "too-large" || code === "invalid-input";
  return errorResponse(id, new RpcError(isRefusal ? rpcCodes.invalidRequest : rpcCodes.internal, message, { code }));
}

export function resultOf(response: Message): JsonObject {
  if (response.error) throw new RpcError(response.error.code, response.error.message, response.error.data);
  return response.result ?? {};
}

export function serialize(message: Message | readonly unknown[]): string {
  let text: string;
  try {
    text = JSON.stringify(message);
  } catch {
    throw tooDeep();
  }
  if (text.length > limits.messageBytes) throw tooLarge();
  return text;
}
