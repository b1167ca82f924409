import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { limits } from "../../contracts/limits.ts";
import { type Agreement, agreementOfEnvelope, claimedRevision } from "../../gateway/envelope.ts";
import type { Scope } from "../../gateway/view.ts";
import { type Message, RpcError, rpcCodes } from "../../protocol/json-rpc.ts";
import { headerAgrees } from "../../protocol/param-headers.ts";

const nameFields: ReadonlyMap<string | undefined, string> = new Map([
  ["tools/call", "name"],
  ["prompts/get", "name"],
  ["resources/read", "uri"],
]);

const mismatch = (header: string): RpcError =>
  new RpcError(rpcCodes.headerMismatch, `Header mismatch: ${header} must be sent and agree with the body`);

export function agreementOfModernRequest(message: Message, headers: IncomingHttpHeaders): Agreement {
  const claimed = claimedRevision(message);
  if (claimed !== undefined && headers["mcp-protocol-version"] !== claimed) throw mismatch("MCP-Protocol-Version");
  const agreement = agreementOfEnvelope(message);
  if (headers["mcp-method"] !== message.method) throw mismatch("Mcp-Method");
  const name = message.params?.[nameFields.get(message.method) ?? ""];
  if (typeof name === "string" && !headerAgrees(headers["mcp-name"], name)) throw mismatch("Mcp-Name");
  return agreement;
}

export interface Address {
  readonly scope: Scope;
  readonly endpoint: string;
  /** Set on the URL to which a client of the older HTTP+SSE transport posts. */
  readonly sseSession?: string;
}

const merged: Address = { scope: {}, endpoint: "/mcp" };

export function addressOf(url: string): Address | undefined {
  if (url === merged.endpoint) return merged;
  const [match, only, query] = /^\/mcp(?:\/([a-z0-9_-]+))?\/?(?:\?(.*))?$/.exec(url) ?? [];
  if (match === undefined) return undefined;
  const search = query === undefined ? undefined : new URLSearchParams(query);
  const sseSession = search?.get("session") ?? undefined;
  if (only) return { scope: { only }, endpoint: `/mcp/${only}`, sseSession };
  const except = search?.getAll("except").flatMap((ids) => ids.split(",")) ?? [];
  const endpoint = except.length > 0 ? `/mcp?except=${except.map(encodeURIComponent).join(",")}` : "/mcp";
  return { scope: { except }, endpoint, sseSession };
}

/** Calls back with no text, at once, for a body past the limit. */
export function readBody(request: IncomingMessage, done: (text: string | undefined) => void): void {
  if (Number(request.headers["content-length"]) > limits.messageBytes) {
    done(undefined);
    return;
  }
  let chunks: Buffer[] | undefined = [];
  let size = 0;
  request.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size <= limits.messageBytes) chunks?.push(chunk);
    else if (chunks) {
      chunks = undefined;
      done(undefined);
    }
  });
  request.on("end", () => chunks && done((chunks.length === 1 ? chunks[0] : Buffer.concat(chunks))?.toString()));
}
