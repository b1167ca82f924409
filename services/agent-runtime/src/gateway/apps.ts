import type { Tool } from "../contracts/catalogue.ts";
import { objectOr } from "../protocol/json-rpc.ts";

/** MCP Apps: a tool names a page, which need not be listed, and which calls tools by the server's own names. */
export const APPS_EXTENSION = "io.modelcontextprotocol/ui";

export const pageOf = ({ _meta }: Tool): unknown => objectOr(_meta?.ui).resourceUri ?? _meta?.["ui/resourceUri"];
