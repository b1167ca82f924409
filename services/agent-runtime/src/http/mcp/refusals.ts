import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { HushportError } from "../../contracts/errors.ts";
import { errorResponse, type RequestId, RpcError, rpcCodes } from "../../protocol/json-rpc.ts";
import { encode } from "./encode.ts";
import { sendJson } from "./http-reply.ts";

export class Refusal extends RpcError {
  constructor(
    readonly status: number,
    message: string,
    readonly headers?: OutgoingHttpHeaders,
  ) {
    super(rpcCodes.invalidRequest, message);
  }
}

export const unauthorized = (): Refusal =>
  new Refusal(401, "This needs an agent's token. Run `hushport agent add NAME` for one.", {
    "www-authenticate": 'Bearer realm="hushport"',
  });
export const noSuchEndpoint = (): Refusal => new Refusal(404, "No connector has that id. Run `hushport list`.");
export const noSuchSession = (): Refusal => new Refusal(404, "Session not found. Start a new one with initialize.");

export function refuse(response: ServerResponse, error: unknown, id: RequestId | null = null): void {
  const isTooLarge = error instanceof HushportError && error.code === "too-large";
  const { status, headers } = error instanceof Refusal ? error : { status: isTooLarge ? 413 : 400, headers: undefined };
  sendJson(response, status, encode(errorResponse(id, error)), headers);
}
