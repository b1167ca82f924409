import { parse } from "node:path";
import type { Environment } from "../contracts/common.ts";
import type { ServeFlags, StartKind } from "../contracts/managed.ts";
import { installRoot } from "../control/launcher.ts";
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

function surviveFaults(report: (error: unknown) => void): void {
  const reported = new WeakSet<Error>();
  const reportOnce = (error: unknown): void => {
    if (error instanceof Error && reported.has(error)) return;
    if (error instanceof Error) reported.add(error);
    report(error);
  };
  process.on("uncaughtException", reportOnce).on("unhandledRejection", reportOnce);
  // Next.js puts its own listeners in place of these, and prints whole errors, which may quote a value.
  console.error = (...parts: unknown[]) => reportOnce(parts.find((part) => part instanceof Error));
  for (const level of ["log", "warn"] as const) console[level] = () => undefined;
}

/** Runs the runtime in this process until it is stopped. */
export function serve(request: ServeRequest): Promise<void> {
  const { ELECTRON_RUN_AS_NODE: _, ...given } = request.env;
  const paths = resolvePaths(given);
  const env = given.HUSHPORT_HOME ? { ...given, HUSHPORT_HOME: paths.data } : given;
  // Next.js finds its files by a path relative to the working folder, which cannot cross drives on Windows.
  if (parse(process.cwd()).root !== parse(installRoot).root) process.chdir(parse(installRoot).root);
  return new Promise((resolve, reject) => {
    const onEnd = (error?: unknown): void => (error ? reject(error) : resolve());
    const host = new Host({ ...request, env, paths, onEnd });
    surviveFaults((error) => request.warn(reportFault(host.runtime, error)));
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => host.stop().catch(reject));
    host.start().then(() => request.onReady(host.url), reject);
  });
}
