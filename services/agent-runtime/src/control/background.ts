import { spawn } from "node:child_process";
import { parse } from "node:path";
import type { Environment } from "../contracts/common.ts";
import { type ErrorCode, HushportError } from "../contracts/errors.ts";
import type { StartKind } from "../contracts/managed.ts";
import { resolvePaths } from "../storage/paths.ts";
import { launcher } from "./launcher.ts";

export type StartReport =
  { readonly warnings: readonly string[] } | { readonly error: { readonly code: ErrorCode; readonly message: string } };

export type BackgroundKind = Exclude<StartKind, "serve">;

/** Resolves, with the start's warnings, once this or another process serves the home folder. */
export function startInBackground(env: Environment, kind: BackgroundKind, port?: string): Promise<readonly string[]> {
  const self = launcher();
  const { data } = resolvePaths(env);
  const child = spawn(self.command, [...self.args, "serve", "--background", kind, ...(port ? ["--port", port] : [])], {
    cwd: parse(self.command).root,
    env: { ...env, ...self.env, ...(env.HUSHPORT_HOME && { HUSHPORT_HOME: data }) },
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    detached: true,
    windowsHide: true,
  });
  return new Promise((resolve, reject) => {
    const fail = (): void =>
      reject(
        new HushportError("runtime-unavailable", "The runtime ended as it started. Run `hushport serve` to see why."),
      );
    child.once("error", fail).once("disconnect", fail);
    child.once("message", (report: StartReport) => {
      if ("error" in report) reject(new HushportError(report.error.code, report.error.message));
      else resolve(report.warnings);
      if (child.connected) child.disconnect();
      child.unref();
    });
  });
}
