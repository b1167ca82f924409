import { type ClientRequest, request as httpRequest, type OutgoingHttpHeaders } from "node:http";
import type { Socket } from "node:net";
import type { Environment } from "../contracts/common.ts";
import { HushportError } from "../contracts/errors.ts";
import { resolvePaths } from "../storage/paths.ts";
import type { BackgroundKind } from "./background.ts";
import { connectProven } from "./proof.ts";
import { readRuntimeFile } from "./runtime-file.ts";

export interface RuntimeLink {
  readonly url: string;
  readonly version: string;
  /** A request that carries the admin token, on a socket whose other end has proved that it knows it. */
  request(method: string, path: string, headers?: OutgoingHttpHeaders): Promise<ClientRequest>;
}

export function runtimeGone(): HushportError {
  return new HushportError("runtime-unavailable", "The runtime stopped answering. Run `hushport status`.");
}

export async function findRuntime(env: Environment): Promise<RuntimeLink | undefined> {
  const file = readRuntimeFile(resolvePaths(env));
  const first = file && (await connectProven(file));
  if (!file || !first) return undefined;
  const spare: Socket[] = [first.socket.unref()];
  return {
    url: file.url,
    version: first.version,
    async request(method, path, headers) {
      const kept = spare.pop();
      const socket = kept?.writable ? kept.ref() : (await connectProven(file))?.socket;
      if (!socket) throw runtimeGone();
      return httpRequest(file.url + path, {
        method,
        headers: { ...headers, authorization: `Bearer ${file.adminToken}` },
        createConnection: () => socket,
      });
    },
  };
}

export interface StartOptions {
  readonly kind?: BackgroundKind;
  readonly port?: string;
  readonly warn?: (warning: string) => void;
}

/** Finds the runtime, or starts it in the background; fails with the reason why it could not start. */
export async function ensureRuntime(env: Environment, { kind, port, warn }: StartOptions = {}): Promise<RuntimeLink> {
  const running = await findRuntime(env);
  if (running) return running;
  const { startInBackground } = await import("./background.ts");
  for (const warning of await startInBackground(env, kind ?? "background", port)) warn?.(warning);
  const started = await findRuntime(env);
  if (!started) throw runtimeGone();
  return started;
}
