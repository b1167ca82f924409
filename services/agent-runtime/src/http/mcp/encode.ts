import { oncePer } from "../../contracts/once-per.ts";
import { errorResponse, type Message, serialize } from "../../protocol/json-rpc.ts";

/** One message's JSON, in order. */
export type Pieces = readonly (string | Buffer)[];

const LARGE_TEXT = 16 * 1024;

const encodeList = oncePer((tools: readonly unknown[]) => Buffer.from(serialize(tools)));

/** Agents that see the same tools are sent the same bytes, made once. */
function encodeListing(message: Message, tools: readonly unknown[]): Pieces {
  const { tools: _, ...rest } = message.result ?? {};
  const withEmptyListLast = serialize({ jsonrpc: "2.0", id: message.id, result: { ...rest, tools: [] } });
  return [withEmptyListLast.slice(0, -"[]}}".length), encodeList(tools), "}}"];
}

/** A response that cannot be sent becomes the reason why, and any other such message a log line. */
export function encode(message: Message): Pieces {
  try {
    const tools = message.result?.tools;
    if (Array.isArray(tools)) return encodeListing(message, tools);
    const text = serialize(message);
    return [text.length > LARGE_TEXT ? Buffer.from(text) : text];
  } catch (error) {
    const failure = errorResponse(message.id ?? null, error);
    const params = { level: "error", data: failure.error?.message };
    return [
      serialize(message.method === undefined ? failure : { jsonrpc: "2.0", method: "notifications/message", params }),
    ];
  }
}

export function encodeBatch(messages: readonly Message[]): Pieces {
  return [...messages.flatMap((message, at) => [at === 0 ? "[" : ",", ...encode(message)]), "]"];
}
