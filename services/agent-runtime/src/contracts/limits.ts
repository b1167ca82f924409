const KiB = 1024;
const MiB = 1024 * KiB;

export const limits = {
  adminBodyBytes: MiB,
  messageBytes: 64 * MiB,
  messageDepth: 500,
  openRequests: 10_000,
  yamlBytes: 256 * KiB,
  importBytes: 64 * MiB,
  connectors: 1_000,
  toolsPerConnector: 10_000,
} as const;
