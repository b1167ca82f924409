import type { JsonObject } from "../contracts/common.ts";
import { HushportError } from "../contracts/errors.ts";
import { isObject } from "../protocol/json-rpc.ts";

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function referenced(root: JsonObject, reference: string): unknown {
  const steps = reference.split("/").slice(1);
  return steps.reduce<unknown>((at, step) => (isObject(at) ? at[step] : undefined), root);
}

function typesOfValue(value: unknown): string[] {
  if (value === null) return ["null"];
  if (Array.isArray(value)) return ["array"];
  return Number.isInteger(value) ? ["integer", "number"] : [typeof value];
}

function declaredTypes(schema: unknown, root: JsonObject, seen = new Set<unknown>()): unknown[] {
  if (!isObject(schema) || seen.has(schema)) return [];
  seen.add(schema);
  if (schema.type) return [schema.type].flat();
  const target = typeof schema.$ref === "string" ? referenced(root, schema.$ref) : undefined;
  const branches = [target, schema.anyOf, schema.oneOf, schema.allOf].flat();
  const literals = [schema.enum ?? [], "const" in schema ? [schema.const] : []].flat();
  return [...branches.flatMap((branch) => declaredTypes(branch, root, seen)), ...literals.flatMap(typesOfValue)];
}

function typedValue(key: string, text: string, types: readonly unknown[]): unknown {
  if (types.includes("string")) return text;
  const value = parseJson(text);
  const isExact =
    typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER || /^-?[\d.]+e\+?\d\d?$/i.test(text);
  if (types.length === 0) return value !== undefined && isExact ? value : text;
  if (isExact && typesOfValue(value).some((type) => types.includes(type))) return value;
  const reason = isExact
    ? `takes ${[...new Set(types)].join(" or ")}, written as JSON`
    : "is too large to send exactly";
  throw new HushportError("usage", `${key} ${reason}.`);
}

export function parseInput(text: string | undefined): JsonObject {
  const input = text === undefined ? {} : parseJson(text);
  if (isObject(input)) return input;
  throw new HushportError("usage", `--input takes a JSON object, such as '{"path": "notes.txt"}'.`);
}

export function splitPairs(pairs: readonly string[]): [key: string, text: string][] {
  return pairs.map((pair) => {
    const at = pair.indexOf("=");
    if (at < 1) throw new HushportError("usage", "A tool's arguments are written key=value.");
    return [pair.slice(0, at), pair.slice(at + 1)];
  });
}

/** Gives each value the type that the tool's schema declares for its key. */
export function typedArguments(pairs: readonly [string, string][], inputSchema: JsonObject = {}): JsonObject {
  const properties = isObject(inputSchema.properties) ? inputSchema.properties : {};
  const typesFor = (key: string): unknown[] =>
    declaredTypes(Object.hasOwn(properties, key) ? properties[key] : inputSchema.additionalProperties, inputSchema);
  return Object.fromEntries(pairs.map(([key, text]) => [key, typedValue(key, text, typesFor(key))]));
}
