import * as Schema from "effect/Schema";
import { limits } from "../contracts/limits.ts";
import { isObject, type Message, RpcError, rpcCodes, tooDeep } from "./json-rpc.ts";

const optional = Schema.optionalKey;
const AnyObject = Schema.declare(isObject);

const hasMessageFields = Schema.is(
  Schema.Struct({
    jsonrpc: Schema.Literal("2.0"),
    id: optional(Schema.Union([Schema.Number, Schema.String, Schema.Null])),
    method: optional(Schema.String),
    params: optional(AnyObject),
    result: optional(AnyObject),
    error: optional(Schema.Struct({ code: Schema.Number, message: Schema.String })),
  }),
);

export function isMessage(value: unknown): value is Message {
  if (!hasMessageFields(value)) return false;
  return value.method === undefined ? (value.result ?? value.error) !== undefined : value.id !== null;
}

const QUOTE = 34;
const BACKSLASH = 92;

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((end - before) % 2 === 1) return end;
  }
  return text.length;
}

function isNestedTooDeep(text: string): boolean {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at);
    else if (code === 93 || code === 125) depth--;
    else if ((code === 91 || code === 123) && ++depth > limits.messageDepth) return true;
  }
  return false;
}

export function parseJson(text: string): unknown {
  if (text.length > limits.messageDepth && isNestedTooDeep(text)) throw tooDeep();
  try {
    return JSON.parse(text);
  } catch {
    throw new RpcError(rpcCodes.parse, "Parse error: the message is not valid JSON");
  }
}
