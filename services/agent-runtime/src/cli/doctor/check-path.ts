import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { ConnectorView } from "../../connector-contract.ts";
import type { Environment } from "../../contracts/common.ts";
import type { Finding } from "../../contracts/runtime.ts";

function isOnPath(env: Environment, command: string): boolean {
  const endings = ["", ...(env.PATHEXT?.split(";") ?? [])];
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean);
  return folders.some((folder) => endings.some((ending) => existsSync(join(folder, command + ending))));
}

/** Compares this shell's PATH with what the runtime found. */
export function checkPath(env: Environment, connectors: readonly ConnectorView[]): Finding[] {
  const named = connectors.filter(({ enabled, command }) => enabled && command && !/[\\/]/.test(command));
  const missing = named.filter(({ status }) => status.code === "command-not-found");
  if (missing.length === 0) return [{ level: "ok", subject: "PATH", message: "No connector's command is missing." }];
  return [...new Set(missing.map(({ command = "" }) => command))].map((command) => ({
    level: "problem",
    subject: "PATH",
    message: isOnPath(env, command)
      ? `${command} is on this shell's PATH but not on the runtime's. Run \`hushport restart\` here.`
      : `${command} is not on PATH. Install it, or give the connector its full path.`,
  }));
}
