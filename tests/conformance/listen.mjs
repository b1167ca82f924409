import { once } from "node:events";
import { createServer, request as send } from "node:http";
import { pipeline } from "node:stream";

export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, close: () => server.close().closeAllConnections() };
}

/** The suite sends no token. This adds one and changes nothing else: Host and Origin arrive as they were sent. */
export function startRelay(target, token) {
  return listen((request, response) => {
    const headers = { ...request.headers, authorization: `Bearer ${token}` };
    const relayed = send(target, { method: request.method, headers, agent: false }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      pipeline(answer, response, () => {});
    });
    relayed.on("error", () => response.destroy());
    response.on("close", () => relayed.destroy());
    request.pipe(relayed);
  });
}
