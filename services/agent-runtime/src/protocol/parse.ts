import * as Schema from "effect/Schema";
import { limits } from "../contracts/limits.ts";
import { restoreIntegers } from "./exact-integers.ts";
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

const UNSAFE_DIGITS = 16;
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

/** One pass over what is outside strings: it refuses deep nesting, and says whether a number may be too long. */
function survey(text: string): boolean {
  let depth = 0;
  let digits = 0;
  let hasLongInteger = false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    digits = code >= 48 && code <= 57 ? digits + 1 : 0;
    if (digits === UNSAFE_DIGITS && text[at - digits] !== ".") hasLongInteger = true;
    else if (code === QUOTE) at = endOfString(text, at);
    else if (code === 93 || code === 125) depth--;
    else if ((code === 91 || code === 123) && ++depth > limits.messageDepth) throw tooDeep();
  }
  return hasLongInteger;
}

export function parseJson(text: string): unknown {
  const hasLongInteger = survey(text);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new RpcError(rpcCodes.parse, "Parse error: the message is not valid JSON");
  }
  if (hasLongInteger) restoreIntegers(value, text);
  return value;
}
