import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import type { BridgeHello } from "../contracts/bridge.ts";
import { type ErrorCode, HushportError } from "../contracts/errors.ts";
import { limits } from "../contracts/limits.ts";
import type { RuntimeLink } from "../control/runtime-link.ts";
import { splitLines } from "../protocol/lines.ts";

const refused = (): HushportError =>
  new HushportError("runtime-unavailable", "The runtime did not accept the bridge. Run `hushport restart`.");

/** Opens the bridge's socket. Resolves once the runtime has admitted the agent. */
export async function attach(link: RuntimeLink, hello: BridgeHello, onLine: (line: string) => void): Promise<Socket> {
  const request = await link.request("GET", "/runtime/bridge", { connection: "Upgrade", upgrade: "hushport-bridge" });
  request.on("response", () => request.destroy(refused())).end();
  const [, socket] = (await once(request, "upgrade").catch(() => Promise.reject(refused()))) as [
    IncomingMessage,
    Socket,
  ];
  socket.setNoDelay().setTimeout(0).ref();
  return new Promise((resolve, reject) => {
    let handle = (answer: string): void => {
      const { error } = JSON.parse(answer) as { error?: { code: ErrorCode; message: string } };
      handle = onLine;
      if (error) reject(new HushportError(error.code, error.message));
      else resolve(socket);
    };
    // The runtime counts a message in characters, each of which may take three bytes.
    socket.on("data", splitLines({ line: (text) => handle(text), oversized() {} }, 3 * limits.messageBytes));
    socket.on("error", () => socket.destroy()).on("close", () => reject(refused()));
    socket.write(`${JSON.stringify(hello)}\n`);
  });
}
