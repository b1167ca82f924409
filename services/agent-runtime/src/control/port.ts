import type { Environment } from "../contracts/common.ts";
import { HushportError } from "../contracts/errors.ts";

const DEFAULT_PORT = 4874;

export function choosePort(env: Environment, flag?: string): number {
  const given = flag ?? (env.HUSHPORT_PORT?.trim() || String(DEFAULT_PORT));
  if (/^\d+$/.test(given) && Number(given) <= 65_535) return Number(given);
  const source = flag === undefined ? "HUSHPORT_PORT" : "--port";
  throw new HushportError("usage", `${source} takes a number from 0 to 65535; 0 picks any free port.`);
}
