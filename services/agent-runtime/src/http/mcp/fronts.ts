import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import type { Runtime } from "../../runtime.ts";
import { acceptBridge } from "./bridge-front.ts";
import { HttpFront } from "./http-front.ts";

export interface McpFronts {
  /** /mcp and /mcp/ID, after the Host and Origin checks. It checks the agent's token itself. */
  serve(request: IncomingMessage, response: ServerResponse): void;
  /** An upgrade request for /runtime/bridge, after the Host, Origin and admin token checks. It writes the 101. */
  bridge(socket: Duplex, head: Buffer): void;
  close(): void;
}

export function createMcpFronts(runtime: Runtime): McpFronts {
  const http = new HttpFront(runtime);
  const bridges = new Set<Duplex>();
  return {
    serve: (request, response) => http.serve(request, response),
    bridge(socket, head) {
      bridges.add(socket.on("close", () => bridges.delete(socket)));
      acceptBridge(runtime, socket, head);
    },
    close() {
      for (const socket of bridges) socket.destroy();
      runtime.gateway.close();
      http.close();
    },
  };
}
