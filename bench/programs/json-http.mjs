import { createServer } from "node:http";

export function serveJson(handle) {
  const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
    const reply = (status, json = "", headers = {}) => {
      const length = Buffer.byteLength(json);
      response
        .writeHead(status, { "content-type": "application/json", "content-length": length, ...headers })
        .end(json);
    };
    const chunks = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", () => handle(Buffer.concat(chunks).toString(), reply, request));
  });
  server.listen(0, "127.0.0.1");
}
