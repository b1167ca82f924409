import * as Redacted from "effect/Redacted";
import type { Connector } from "../connector-contract.ts";
import type { Tool } from "../contracts/catalogue.ts";
import type { JsonObject } from "../contracts/common.ts";
import { oncePer } from "../contracts/once-per.ts";
import { isObject } from "../protocol/json-rpc.ts";
import { hiddenKeys } from "./hidden-values.ts";

const holdsMarker = { type: "string", pattern: "\\[hushport:hidden " };
const schemaMaps = ["properties", "patternProperties", "$defs", "definitions"];
const subschemas = ["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "then", "else"];
const DEEPEST = 64;

function refusesMarker(schema: JsonObject, hidesNumbers: boolean): boolean {
  const types = [schema.type].flat();
  if (!types.includes("string")) return hidesNumbers && (types.includes("number") || types.includes("integer"));
  if (/^(date|time|date-time|duration)$/.test(String(schema.format))) return false;
  return ["format", "pattern", "minLength", "maxLength"].some((keyword) => keyword in schema && schema[keyword] !== 1);
}

function widened(schema: unknown, hidesNumbers: boolean, depth = 0): unknown {
  if (depth > DEEPEST) return schema;
  const widen = (inner: unknown): unknown => widened(inner, hidesNumbers, depth + 1);
  if (Array.isArray(schema)) return schema.map(widen);
  if (!isObject(schema)) return schema;
  if (depth > 0 && refusesMarker(schema, hidesNumbers)) return { anyOf: [schema, holdsMarker] };
  const each = (map: JsonObject, change: (value: unknown, key: string) => unknown): JsonObject =>
    Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
  return each(schema, (value, keyword) => {
    if (schemaMaps.includes(keyword) && isObject(value)) return each(value, widen);
    return subschemas.includes(keyword) ? widen(value) : value;
  });
}

const widenerFor = oncePer((connector: Connector) => {
  const hidesNumbers = hiddenKeys(connector).some(({ texts }) =>
    texts.some((text) => /^\d+$/.test(Redacted.value(text))),
  );
  return oncePer(
    (tool: Tool): Tool => ({ ...tool, outputSchema: widened(tool.outputSchema, hidesNumbers) as Tool["outputSchema"] }),
  );
});

/** A client throws away a result that fails the tool's `outputSchema`, so the schema has to allow for a marker. */
export function admittingMarkers(connector: Connector, tool: Tool): Tool {
  return tool.outputSchema && hiddenKeys(connector).length > 0 ? widenerFor(connector)(tool) : tool;
}
