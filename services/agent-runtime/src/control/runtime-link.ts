import type { ClientRequest, OutgoingHttpHeaders } from "node:http";
import type { Environment } from "../contracts/common.ts";

export interface RuntimeLink {
  readonly url: string;
  readonly version: string;
  /** A request that carries the admin token, on a socket whose other end has proved that it knows it. */
  request(method: string, path: string, headers?: OutgoingHttpHeaders): Promise<ClientRequest>;
}

// SEAM (host): signatures are fixed. For the CLI, the bridge and the desktop shell, so it imports no Effect.
export async function findRuntime(_env: Environment): Promise<RuntimeLink | undefined> {
  return undefined;
}

/** Finds the runtime, or starts it in the background; fails with the reason why it could not start. */
export async function ensureRuntime(_env: Environment): Promise<RuntimeLink> {
  throw new Error("seam");
}
