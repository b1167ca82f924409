import { execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ConnectorView } from "@hushport/agent-runtime/connector-contract";
import type { Environment } from "@hushport/agent-runtime/contracts/common";
import { callApi, streamApi } from "@hushport/agent-runtime/control/api-client";
import { findRuntime } from "@hushport/agent-runtime/control/runtime-link";
import { versionNotice } from "@hushport/agent-runtime/control/version-notice";

const RETRY_MS = 2_000;

export interface Installation {
  /** Electron's own program, which doubles as Node. */
  readonly executable: string;
  /** The folder of the packaged `hushport`. */
  readonly folder: string;
  readonly env: Environment;
}

/** The shell starts and stops the runtime through the CLI, so that both do it in one way. */
export function hushport({ executable, folder, env }: Installation, ...args: string[]): Promise<{ url?: string }> {
  const script = join(folder, "services/agent-runtime/dist/hushport.js");
  const options = { env: { ...env, ELECTRON_RUN_AS_NODE: "1" }, windowsHide: true };
  return new Promise<string>((resolve, reject) => {
    execFile(executable, [script, ...args, "--json"], options, (error, stdout, stderr) =>
      error ? reject(new Error(stderr.trim() || "The runtime could not be started.")) : resolve(stdout),
    );
  }).then(JSON.parse);
}

/** Joins or starts the runtime, and gives a link that opens its UI signed in. */
export async function signedInLink(installation: Installation): Promise<string> {
  const { url = "" } = await hushport(installation, "open", "--no-browser");
  const health = await fetch(new URL("/api/desktop-health", url));
  if (!health.ok) throw new Error(`The runtime is not healthy (HTTP ${health.status}). Run \`hushport doctor\`.`);
  return url;
}

export async function isRuntimeOlder(env: Environment): Promise<boolean> {
  const link = await findRuntime(env);
  return link !== undefined && versionNotice(link.version) !== undefined;
}

async function* follow(env: Environment): AsyncGenerator<readonly ConnectorView[]> {
  const link = await findRuntime(env);
  if (!link) return;
  for await (const { type } of streamApi(link, "GET /api/agent/events", {})) {
    if (type === "hello" || type === "connectors")
      yield (await callApi(link, "GET /api/agent/connectors", {})).connectors;
  }
}

/** The connectors at each change, and undefined while there is no runtime. It never starts one. */
export async function* watchConnectors(env: Environment): AsyncGenerator<readonly ConnectorView[] | undefined> {
  for (;;) {
    try {
      yield* follow(env);
    } catch {}
    yield undefined;
    await sleep(RETRY_MS);
  }
}
