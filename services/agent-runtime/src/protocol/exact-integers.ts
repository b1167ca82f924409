import { isObject, objectOr } from "./json-rpc.ts";

type RawJson = (text: string) => unknown;

let isEnabled = false;

/** Node 20 has JSON source access behind a flag. The SDK writes messages too, so BigInt itself learns to be written. */
function enableExactIntegers(): void {
  if (!("rawJSON" in JSON)) process.getBuiltinModule("node:v8").setFlagsFromString("--harmony-json-parse-with-source");
  const raw: RawJson = process.getBuiltinModule("node:vm").runInNewContext("JSON.rawJSON");
  Object.defineProperty(BigInt.prototype, "toJSON", {
    configurable: true,
    value(this: bigint): unknown {
      return raw(String(this));
    },
  });
  isEnabled = true;
}

function keepDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  const source = context?.source ?? "";
  return typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d{1,40}$/.test(source)
    ? BigInt(source)
    : value;
}

/** Gives a message's arguments or structured content their integers beyond 2^53 back, as BigInt. */
export function restoreIntegers(message: unknown, text: string): void {
  const { params, result } = objectOr(message);
  const [part, holder, field] = isObject(params)
    ? ["params", params, "arguments"]
    : ["result", objectOr(result), "structuredContent"];
  if (holder[field] === undefined) return;
  if (!isEnabled) enableExactIntegers();
  Object.assign(holder, { [field]: objectOr(objectOr(JSON.parse(text, keepDigits))[part])[field] });
}
