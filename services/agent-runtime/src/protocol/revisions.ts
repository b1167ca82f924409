import { version } from "../contracts/version.ts";

export type Era = "legacy" | "modern";

export const MODERN_REVISION = "2026-07-28";
export const LATEST_LEGACY_REVISION = "2025-11-25";
export const legacyRevisions: readonly string[] = [LATEST_LEGACY_REVISION, "2025-06-18", "2025-03-26", "2024-11-05"];

export const metaKeys = {
  version: "io.modelcontextprotocol/protocolVersion",
  capabilities: "io.modelcontextprotocol/clientCapabilities",
  clientInfo: "io.modelcontextprotocol/clientInfo",
  serverInfo: "io.modelcontextprotocol/serverInfo",
  logLevel: "io.modelcontextprotocol/logLevel",
  subscription: "io.modelcontextprotocol/subscriptionId",
} as const;

export const hushportInfo = { name: "hushport", title: "Hushport", version } as const;

export const logLevels: readonly unknown[] = [
  "debug",
  "info",
  "notice",
  "warning",
  "error",
  "critical",
  "alert",
  "emergency",
];

export const listKinds = ["tools", "prompts", "resources"] as const;
export type ListKind = (typeof listKinds)[number];

export const listChanged = (kind: ListKind): string => `notifications/${kind}/list_changed`;

/** The capability that an agent needs for each request that a server may send it. */
export const capabilityFor: ReadonlyMap<string, string> = new Map([
  ["elicitation/create", "elicitation"],
  ["sampling/createMessage", "sampling"],
  ["roots/list", "roots"],
]);
