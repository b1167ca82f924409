import { isDeepStrictEqual } from "node:util";
import * as Schema from "effect/Schema";
import { Prompt, Resource, ResourceTemplate, Tool } from "../contracts/catalogue.ts";
import { JsonObject, Strings } from "../contracts/common.ts";
import { HushportError } from "../contracts/errors.ts";
import { limits } from "../contracts/limits.ts";
import { isObject, objectOr, RpcError, rpcCodes } from "../protocol/json-rpc.ts";
import { hasValidParamHeaders } from "../protocol/param-headers.ts";
import { type ListKind, listKinds } from "../protocol/revisions.ts";
import type { Greeting } from "./handshake.ts";

/** All that a server tells of itself to one kind of client. */
export const Listing = Schema.Struct({
  dialect: Schema.Literals(["legacy", "modern", "sse"]),
  capabilities: JsonObject,
  serverInfo: Schema.optionalKey(JsonObject),
  instructions: Schema.optionalKey(Schema.String),
  tools: Schema.Array(Tool),
  leftOut: Strings,
  prompts: Schema.Array(Prompt),
  resources: Schema.Array(Resource),
  resourceTemplates: Schema.Array(ResourceTemplate),
});
export type Listing = typeof Listing.Type;

/** Prompts and resources may be slow to come, so they start as they were last seen. */
export function startingListing(greeting: Greeting, last: Listing | undefined): Listing {
  const prompts = greeting.capabilities.prompts && last ? last.prompts : [];
  const { resources = [], resourceTemplates = [] } = greeting.capabilities.resources && last ? last : {};
  return { ...greeting, tools: [], leftOut: [], prompts, resources, resourceTemplates };
}

const toolsByName = new WeakMap<readonly Tool[], ReadonlyMap<unknown, Tool>>();

export function toolNamed({ tools }: Listing, name: unknown): Tool | undefined {
  if (!toolsByName.has(tools)) toolsByName.set(tools, new Map(tools.map((tool) => [tool.name, tool])));
  return toolsByName.get(tools)?.get(name);
}

export function changedKinds(before: Listing | undefined, after: Listing): ListKind[] {
  const partOf = (listing: Listing | undefined, kind: ListKind): unknown[] => [
    listing?.[kind] ?? [],
    (kind === "resources" && listing?.resourceTemplates) || [],
  ];
  return listKinds.filter((kind) => !isDeepStrictEqual(partOf(before, kind), partOf(after, kind)));
}

export interface ListSource {
  readonly id: string;
  readonly checksParamHeaders: boolean;
  request(method: string, params: JsonObject | undefined): Promise<JsonObject>;
}

/** Some servers write null for a field that they mean to leave out, which clients refuse. */
function withoutNulls(item: unknown): unknown {
  if (!isObject(item) || !Object.values(item).includes(null)) return item;
  return Object.fromEntries(Object.entries(item).filter(([, value]) => value !== null));
}

async function readPages(source: ListSource, method: string, field: string): Promise<unknown[]> {
  const items: unknown[] = [];
  const cursors = new Set<string>();
  let size = 0;
  let cursor: unknown;
  do {
    if (typeof cursor === "string") cursors.add(cursor);
    const page = await source.request(method, cursor === undefined ? undefined : { cursor }).catch((error: unknown) => {
      if (error instanceof RpcError && error.code === rpcCodes.methodNotFound) return {} as JsonObject;
      throw error;
    });
    for (const item of Array.isArray(page[field]) ? page[field] : []) items.push(withoutNulls(item));
    cursor = page.nextCursor;
    if (cursor) size += JSON.stringify(page).length;
    if (Math.max(items.length, cursors.size) > limits.toolsPerConnector || size > limits.messageBytes) {
      if (field !== "tools") return items.slice(0, limits.toolsPerConnector);
      const limit = `${limits.toolsPerConnector.toLocaleString("en")} tools, or 64 MiB`;
      throw new HushportError("too-large", `The server of ${source.id} lists more than the limit of ${limit}.`);
    }
  } while (typeof cursor === "string" && cursor !== "" && !cursors.has(cursor));
  return items;
}

const isTool = Schema.is(Tool);

async function readTools(source: ListSource): Promise<Partial<Listing>> {
  const tools = new Map<string, Tool>();
  const leftOut: string[] = [];
  for (const item of await readPages(source, "tools/list", "tools")) {
    const isFit = isTool(item) && (!source.checksParamHeaders || hasValidParamHeaders(item));
    if (!isFit) leftOut.push(String(objectOr(item).name ?? "(no name)").slice(0, 100));
    else if (!tools.has(item.name)) tools.set(item.name, item);
  }
  return { tools: [...tools.values()], leftOut };
}

export async function readList(source: ListSource, kind: ListKind): Promise<Partial<Listing>> {
  if (kind === "tools") return readTools(source);
  if (kind === "prompts") return { prompts: (await readPages(source, "prompts/list", kind)).filter(Schema.is(Prompt)) };
  const [resources, templates] = await Promise.all([
    readPages(source, "resources/list", kind),
    readPages(source, "resources/templates/list", "resourceTemplates"),
  ]);
  return {
    resources: resources.filter(Schema.is(Resource)),
    resourceTemplates: templates.filter(Schema.is(ResourceTemplate)),
  };
}
