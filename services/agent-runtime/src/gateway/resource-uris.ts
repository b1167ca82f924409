import type { JsonObject } from "../contracts/common.ts";
import { isObject } from "../protocol/json-rpc.ts";
import type { Listing } from "../upstream/listing.ts";
import { pageOf } from "./apps.ts";

const wrapped = /^hushport:\/\/([a-z0-9_-]+)\/(.*)$/s;

/** On `/mcp` a URI carries its connector in front. A template still expands, as the rest is left as it is. */
export const wrapUri = (id: string, uri: string): string => `hushport://${id}/${uri}`;

export function unwrapUri(uri: string): { id: string; uri: string } | undefined {
  const [, id, own] = wrapped.exec(uri) ?? [];
  return id === undefined || own === undefined ? undefined : { id, uri: own };
}

export function listsUri({ resources, resourceTemplates, tools }: Listing, uri: string): boolean {
  const isStartOfUri = ({ uriTemplate }: { uriTemplate: string }): boolean =>
    uri.startsWith(uriTemplate.split("{", 1)[0] ?? "");
  return (
    resources.some((resource) => resource.uri === uri) ||
    resourceTemplates.some(isStartOfUri) ||
    tools.some((tool) => pageOf(tool) === uri)
  );
}

const isLink = (block: unknown): boolean =>
  isObject(block) && (block.type === "resource" || block.type === "resource_link");

/** Points a result's links back at its connector. A web address that the server does not list stays one. */
export function wrapLinks(id: string, listing: Listing | undefined, result: JsonObject): JsonObject {
  if (!listing?.capabilities.resources || (Array.isArray(result.content) && !result.content.some(isLink)))
    return result;
  const wrap = (holder: unknown): unknown => {
    if (!isObject(holder) || typeof holder.uri !== "string") return holder;
    const isWebAddress = /^https?:/i.test(holder.uri) && !listsUri(listing, holder.uri);
    return isWebAddress ? holder : { ...holder, uri: wrapUri(id, holder.uri) };
  };
  const wrapBlock = (block: unknown): unknown => {
    if (!isObject(block)) return block;
    if (block.type === "resource") return { ...block, resource: wrap(block.resource) };
    return block.type === "resource_link" ? wrap(block) : block;
  };
  return Array.isArray(result.contents)
    ? { ...result, contents: result.contents.map(wrap) }
    : mapBlocks(result, wrapBlock);
}

/** Maps the content blocks of a tool's result or of a prompt. */
export function mapBlocks(result: JsonObject, map: (block: unknown) => unknown): JsonObject {
  if (Array.isArray(result.content)) return { ...result, content: result.content.map(map) };
  if (!Array.isArray(result.messages)) return result;
  const mapMessage = (message: unknown): unknown =>
    isObject(message) ? { ...message, content: map(message.content) } : message;
  return { ...result, messages: result.messages.map(mapMessage) };
}
