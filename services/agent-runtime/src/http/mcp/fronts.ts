import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import type { Runtime } from "../../runtime.ts";

export interface McpFronts {
  /** /mcp and /mcp/ID, after the Host and Origin checks. It checks the agent's token itself. */
  serve(request: IncomingMessage, response: ServerResponse): void;
  /** An upgrade request for /runtime/bridge, after the Host, Origin and admin token checks. It writes the 101. */
  bridge(socket: Duplex, head: Buffer): void;
  close(): void;
}

// SEAM (lead)
export function createMcpFronts(_runtime: Runtime): McpFronts {
  return { serve: (_request, response) => response.writeHead(501).end(), bridge: (socket) => socket.end(), close() {} };
}
