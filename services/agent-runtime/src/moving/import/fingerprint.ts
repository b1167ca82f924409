import { createHash } from "node:crypto";
import type { Connector } from "../../connector-contract.ts";
import { serverFingerprint, sorted } from "../../secrets/server-fingerprint.ts";

export const sha256 = (content: string | Uint8Array): string => createHash("sha256").update(content).digest("hex");

export const digest = (value: unknown): string =>
  sha256(JSON.stringify(value, (_key, item) => (typeof item === "bigint" ? String(item) : item)));

/** Equal for the same server with the same keys and tool filter, whatever its name and placeholders. */
export function fingerprint(connector: Connector): string {
  const { allowTools, denyTools, project, managed } = connector;
  const filter = [allowTools && sorted(allowTools), sorted(denyTools)];
  return digest([serverFingerprint(connector), filter, project !== undefined, Boolean(managed?.tokens.length)]);
}
