import type { Environment } from "../contracts/common.ts";
import type { ServeFlags, StartKind } from "../contracts/managed.ts";
import type { Lock } from "../storage/lock.ts";
import { resolvePaths } from "../storage/paths.ts";
import { reportFault } from "./faults.ts";
import { Host } from "./host.ts";

export interface ServeRequest {
  readonly env: Environment;
  readonly port: number;
  readonly kind: StartKind;
  readonly flags?: ServeFlags;
  readonly lock: Lock;
  warn(warning: string): void;
  onReady(url: string): void;
}

const faultEvents = ["uncaughtException", "unhandledRejection"] as const;

function surviveFaults(report: (error: unknown) => void): void {
  const events: NodeJS.EventEmitter = process;
  for (const name of faultEvents) events.on(name, report);
  // Next.js adds listeners that print the whole error, which may quote a value.
  events.on("newListener", (name, listener) => {
    if (listener !== report && faultEvents.includes(name)) queueMicrotask(() => events.off(name, listener));
  });
}

/** Runs the runtime in this process until it is stopped. */
export function serve(request: ServeRequest): Promise<void> {
  const { ELECTRON_RUN_AS_NODE: _, ...env } = request.env;
  return new Promise((resolve, reject) => {
    const onEnd = (error?: unknown): void => (error ? reject(error) : resolve());
    const host = new Host({ ...request, env, paths: resolvePaths(env), onEnd });
    surviveFaults((error) => request.warn(reportFault(host.runtime, error)));
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => host.stop().catch(reject));
    host.start().then(() => request.onReady(host.url), reject);
  });
}
