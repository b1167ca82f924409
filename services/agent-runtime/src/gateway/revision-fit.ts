import type { Tool } from "../contracts/catalogue.ts";
import type { JsonObject } from "../contracts/common.ts";
import { oncePer } from "../contracts/once-per.ts";
import { isObject, objectOr } from "../protocol/json-rpc.ts";
import { MODERN_REVISION, metaKeys } from "../protocol/revisions.ts";
import { mapBlocks } from "./resource-uris.ts";

const cacheable = /^(server\/discover|resources\/read|.*\/list)$/;

function withoutFields(object: JsonObject, names: readonly string[]): JsonObject {
  const kept: Record<string, unknown> = {};
  for (const name of Object.keys(object)) if (!names.includes(name) && name !== "__proto__") kept[name] = object[name];
  return kept;
}

const envelopeKeys = Object.values(metaKeys);

/** Takes out what describes one hop only. The rest of `_meta` passes. */
export function withoutEnvelope(holder: JsonObject): JsonObject {
  if (!isObject(holder._meta)) return holder;
  const _meta = withoutFields(holder._meta, envelopeKeys);
  return { ...holder, _meta: Object.keys(_meta).length > 0 ? _meta : undefined };
}

function blockFor(revision: string, block: unknown): unknown {
  if (!isObject(block)) return block;
  if (block.type === "resource_link") return { type: "text", text: `${block.name}: ${block.uri}` };
  if (block.type !== "audio" || revision >= "2025-03-26") return block;
  return { type: "resource", resource: { uri: "hushport:audio", mimeType: block.mimeType, blob: block.data } };
}

export function withoutModernFields(result: JsonObject): JsonObject {
  if (result.resultType === undefined) return result;
  return withoutEnvelope(withoutFields(result, ["resultType", "ttlMs", "cacheScope"]));
}

function forLegacy(revision: string, result: JsonObject): JsonObject {
  let fitted = withoutModernFields(result);
  const structured = fitted.structuredContent;
  if (structured !== undefined && !isObject(structured)) {
    const hasContent = Array.isArray(fitted.content) && fitted.content.length > 0;
    const content = hasContent ? fitted.content : [{ type: "text", text: JSON.stringify(structured) }];
    fitted = { ...fitted, content, structuredContent: { result: structured } };
  }
  return revision < "2025-06-18" ? mapBlocks(fitted, (block) => blockFor(revision, block)) : fitted;
}

export function fitResult(
  session: { readonly revision: string; readonly serverInfo: JsonObject },
  method: string,
  result: JsonObject,
): JsonObject {
  if (session.revision !== MODERN_REVISION) return forLegacy(session.revision, result);
  const resultType = result.resultType ?? "complete";
  const cache = resultType === "complete" &&
    cacheable.test(method) && { ttlMs: result.ttlMs ?? 0, cacheScope: "private" };
  return {
    ...result,
    resultType,
    ...cache,
    _meta: { ...objectOr(result._meta), [metaKeys.serverInfo]: session.serverInfo },
  };
}

function withObjectProperties<Schema extends JsonObject>(schema: Schema): Schema {
  const entries = Object.entries(objectOr(schema.properties));
  if (entries.every(([, property]) => isObject(property))) return schema;
  const asObject = (property: unknown): unknown => (isObject(property) ? property : property ? {} : { not: {} });
  return { ...schema, properties: Object.fromEntries(entries.map(([name, property]) => [name, asObject(property)])) };
}

/** An older client refuses a whole list over one schema that only the newer revision allows. */
export const toolForLegacy = oncePer((tool: Tool): Tool => {
  const inputSchema = withObjectProperties(tool.inputSchema);
  const outputSchema = tool.outputSchema?.type === "object" ? withObjectProperties(tool.outputSchema) : undefined;
  const isFit = inputSchema === tool.inputSchema && outputSchema === tool.outputSchema;
  return isFit ? tool : { ...tool, inputSchema, outputSchema };
});
