import { isDeepStrictEqual } from "node:util";
import * as Schema from "effect/Schema";
import { Prompt, Resource, ResourceTemplate, Tool } from "../contracts/catalogue.ts";
import { JsonObject, Strings } from "../contracts/common.ts";
import { HushportError } from "../contracts/errors.ts";
import { limits } from "../contracts/limits.ts";
import { oncePer } from "../contracts/once-per.ts";
import { objectOr, RpcError, rpcCodes } from "../protocol/json-rpc.ts";
import { hasValidParamHeaders } from "../protocol/param-headers.ts";
import { type ListKind, listKinds } from "../protocol/revisions.ts";
import type { Greeting } from "./handshake.ts";
import { repaired, withUsableOutputSchemas } from "./repair.ts";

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

/** A server that declares nothing at all may still have tools. */
export function offersList({ capabilities }: Pick<Listing, "capabilities">, kind: ListKind): boolean {
  return Boolean(capabilities[kind]) || (kind === "tools" && !capabilities.prompts && !capabilities.resources);
}

/** The lists start as they were last seen, as some may be slow to come. */
export function startingListing(greeting: Greeting, last: Listing | undefined): Listing {
  const prompts = greeting.capabilities.prompts && last ? last.prompts : [];
  const { resources = [], resourceTemplates = [] } = greeting.capabilities.resources && last ? last : {};
  return {
    ...greeting,
    tools: offersList(greeting, "tools") && last ? last.tools : [],
    leftOut: [],
    prompts,
    resources,
    resourceTemplates,
  };
}

const toolsByName = oncePer((tools: readonly Tool[]) => new Map<unknown, Tool>(tools.map((tool) => [tool.name, tool])));

export const toolNamed = ({ tools }: Listing, name: unknown): Tool | undefined => toolsByName(tools).get(name);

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
    for (const item of Array.isArray(page[field]) ? page[field] : []) items.push(item);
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

async function readTools(source: ListSource, before: Listing): Promise<Partial<Listing>> {
  const tools = new Map<string, Tool>();
  const leftOut: string[] = [];
  for (const item of await readPages(source, "tools/list", "tools")) {
    const tool = repaired(item, isTool);
    if (!tool || (source.checksParamHeaders && !hasValidParamHeaders(tool))) {
      const { name } = objectOr(item);
      leftOut.push(typeof name === "string" ? name.slice(0, 100) : "(no name)");
    } else if (!tools.has(tool.name)) tools.set(tool.name, tool);
  }
  return { tools: await withUsableOutputSchemas([...tools.values()], before.tools), leftOut };
}

async function readValid<T>(source: ListSource, method: string, field: string, schema: Schema.Codec<T>): Promise<T[]> {
  const isValid = Schema.is(schema);
  return (await readPages(source, method, field)).flatMap((item) => repaired<T>(item, isValid) ?? []);
}

export async function readList(source: ListSource, kind: ListKind, before: Listing): Promise<Partial<Listing>> {
  if (kind === "tools") return readTools(source, before);
  if (kind === "prompts") return { prompts: await readValid(source, "prompts/list", kind, Prompt) };
  const [resources, resourceTemplates] = await Promise.all([
    readValid(source, "resources/list", kind, Resource),
    readValid(source, "resources/templates/list", "resourceTemplates", ResourceTemplate),
  ]);
  return { resources, resourceTemplates };
}
