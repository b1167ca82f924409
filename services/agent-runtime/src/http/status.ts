import type { RuntimeStatus } from "../contracts/runtime.ts";
import { version } from "../contracts/version.ts";
import type { Paths } from "../storage/paths.ts";

export interface HostFacts {
  readonly url: string;
  readonly adminToken: string;
  readonly foreground?: boolean;
}

export function statusOf(paths: Paths, { url, foreground = false }: HostFacts): RuntimeStatus {
  return { url, pid: process.pid, version, home: paths.data, foreground };
}
