import { JsonObject } from "@hushport/agent-runtime/contracts/common";
import * as Schema from "effect/Schema";

export interface Parameter {
  readonly name: string;
  readonly kind: "string" | "number" | "integer" | "choice" | "json";
  readonly type: string;
  readonly required: boolean;
  readonly description?: string;
  readonly fallback?: unknown;
  readonly choices: readonly unknown[];
}

const isObject = Schema.is(JsonObject);
const objectIn = (value: unknown): JsonObject => (isObject(value) ? value : {});
const listIn = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

/** Follows one local reference, and sees through "or null". */
function plain(schema: JsonObject, root: JsonObject): JsonObject {
  const options = listIn(schema.anyOf ?? schema.oneOf ?? schema.allOf).filter((one) => objectIn(one).type !== "null");
  const own = options.length === 1 ? { ...objectIn(options[0]), ...schema } : schema;
  if (typeof own.$ref !== "string" || !own.$ref.startsWith("#/")) return own;
  const steps = own.$ref.split("/").slice(1);
  return { ...steps.reduce((node, step) => objectIn(node[step]), root), ...own };
}

export function parametersOf(root: JsonObject): Parameter[] {
  return Object.entries(objectIn(root.properties)).map(([name, declared]) => {
    const schema = plain(objectIn(declared), root);
    const types = [schema.type].flat().filter((one) => typeof one === "string" && one !== "null");
    const type = types.join(" or ") || (schema.enum ? "choice" : "any");
    const choices = type === "boolean" ? [true, false] : listIn(schema.enum);
    const typed = type === "string" || type === "number" || type === "integer" ? type : "json";
    return {
      name,
      type,
      choices,
      kind: choices.length > 0 ? "choice" : typed,
      required: listIn(root.required).includes(name),
      description: typeof schema.description === "string" ? schema.description : undefined,
      fallback: schema.default,
    };
  });
}

type Reading = { value: unknown } | { error: string };

function readJson(text: string): Reading {
  try {
    return { value: JSON.parse(text) };
  } catch {
    return { error: "This is not valid JSON." };
  }
}

function readParameter({ kind, required, fallback }: Parameter, text: string): Reading {
  if ((kind === "string" ? text : text.trim()) === "") {
    if (!required) return { value: undefined };
    return fallback === undefined ? { error: "This is required." } : { value: fallback };
  }
  if (kind === "string") return { value: text };
  if (kind === "choice" || kind === "json") return readJson(text);
  const value = Number(text);
  if (kind === "integer") return Number.isSafeInteger(value) ? { value } : { error: "Enter a whole number." };
  return Number.isFinite(value) ? { value } : { error: "Enter a number." };
}

export function argumentsOf(
  parameters: readonly Parameter[],
  typed: ReadonlyMap<string, string>,
): { args: JsonObject; errors: Map<string, string> } {
  const readings = parameters.map((one) => [one.name, readParameter(one, typed.get(one.name) ?? "")] as const);
  return {
    args: Object.fromEntries(readings.flatMap(([name, read]) => ("value" in read ? [[name, read.value]] : []))),
    errors: new Map(readings.flatMap(([name, read]) => ("error" in read ? [[name, read.error]] : []))),
  };
}

export function argumentsFromJson(text: string): { args: JsonObject; error?: string } {
  const read = readJson(text);
  if ("error" in read) return { args: {}, error: read.error };
  return isObject(read.value) ? { args: read.value } : { args: {}, error: "Enter a JSON object." };
}
