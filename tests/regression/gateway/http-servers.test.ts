import { afterAll, beforeAll, expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { createServer } from "node:http";
import { connect, createServer as createTcpServer } from "node:net";
import { join } from "node:path";
import { Hushport } from "../support/hushport.ts";
import { httpServer, listening } from "../support/servers.ts";

const hushport = new Hushport();
beforeAll(() => hushport.serve());
afterAll(() => hushport[Symbol.asyncDispose]());

async function testOf(url, settings = {}, runtime = hushport) {
  await runtime.save({ id: "it", transport: "http", url, ...settings });
  return (await runtime.api("POST", "connectors/test", { id: "it" })).body;
}

test("a refused connection and a web page are each named", async () => {
  const closed = await listening(createServer());
  closed[Symbol.dispose]();
  expect((await testOf(closed.url)).error).toEqual({
    code: "unreachable",
    message: expect.stringContaining("connection refused"),
  });
  using page = await listening(
    createServer((_, response) => response.setHeader("content-type", "text/html").end("<p>")),
  );
  expect((await testOf(page.url)).error).toEqual({
    code: "not-mcp",
    message: expect.stringContaining("not an MCP endpoint"),
  });
  expect((await hushport.view("it")).status).toMatchObject({ state: "error", code: "not-mcp" });
});

test("a credential follows no redirect, and no SSE endpoint, to another origin", async () => {
  const reached = [];
  using elsewhere = await listening(
    createServer((request, response) => response.end(String(reached.push(request.url)))),
  );
  using redirecting = await listening(
    createServer((_, response) => response.writeHead(307, { location: elsewhere.url }).end()),
  );
  using pointing = await listening(
    createServer(({ method }, response) => {
      if (method !== "GET") return response.writeHead(405).end();
      response
        .writeHead(200, { "content-type": "text/event-stream" })
        .end(`event: endpoint\ndata: ${elsewhere.url}\n\n`);
    }),
  );
  const headers = { "X-Key": "made-up-4f9a1c77e2" };
  expect((await testOf(redirecting.url, { headers })).error.message).toContain("redirects elsewhere");
  expect((await testOf(pointing.url, { headers })).error.code).toBe("not-mcp");
  expect(reached).toEqual([]);
});

test("a stream that ends with no answer, or never ends, fails only that call", async () => {
  let calls = 0;
  using server = await listening(
    createServer(async (request, response) => {
      if (request.method !== "POST") return response.writeHead(405).end();
      const { id, method, params } = JSON.parse(Buffer.concat(await Array.fromAsync(request)));
      const tools = ["ends", "huge"].map((name) => ({ name, inputSchema: { type: "object" } }));
      const result = {
        initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} } },
        "tools/list": { tools },
      }[method];
      if (result)
        return response
          .setHeader("content-type", "application/json")
          .end(JSON.stringify({ jsonrpc: "2.0", id, result }));
      if (method !== "tools/call") return response.writeHead(id === undefined ? 202 : 400).end();
      calls++;
      response.writeHead(200, { "content-type": "text/event-stream" });
      if (params.name === "ends") response.end();
      else response.write(`data: ${"x".repeat(66 * 2 ** 20)}`);
    }),
  );
  expect((await testOf(server.url)).ok).toBe(true);
  const errorOf = async (tool) =>
    (await hushport.api("POST", "connectors/call", { id: "it", tool })).body.error.message;
  expect([await errorOf("ends"), await errorOf("huge"), calls]).toEqual([
    expect.stringContaining("may have run"),
    expect.stringContaining("64 MiB"),
    2,
  ]);
});

test("an unknown CA is named, and NODE_EXTRA_CA_CERTS mends it", async () => {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(hushport.userHome, name));
  const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, ...subject], {
    stdio: "ignore",
  });
  await using plain = await httpServer("modern-http");
  const relay = async (request) =>
    fetch(plain.url, { method: request.method, headers: request.headers, body: await request.text() });
  using secure = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    tls: { key: Bun.file(key), cert: Bun.file(cert) },
    fetch: relay,
  });
  const url = `https://127.0.0.1:${secure.port}/mcp`;
  expect((await testOf(url)).error).toEqual({ code: "tls", message: expect.stringContaining("NODE_EXTRA_CA_CERTS") });
  await using trusting = new Hushport({ NODE_EXTRA_CA_CERTS: cert });
  await trusting.serve();
  expect((await testOf(url, {}, trusting)).ok).toBe(true);
});

test("HTTP_PROXY carries requests, but never those to loopback", async () => {
  await using server = await httpServer("legacy-http");
  const tunnels = [];
  using proxy = await listening(
    createTcpServer((socket) =>
      socket
        .on("error", () => {})
        .once("data", (head) => {
          tunnels.push(String(head).split(" ")[1]);
          socket.write("HTTP/1.1 200 OK\r\n\r\n");
          socket.pipe(connect(Number(new URL(server.url).port), "127.0.0.1").on("error", () => {})).pipe(socket);
        }),
    ),
  );
  await using proxied = new Hushport({ HTTP_PROXY: `http://127.0.0.1:${proxy.port}` });
  await proxied.serve();
  expect([(await testOf(server.url, {}, proxied)).ok, tunnels]).toEqual([true, []]);
  expect([(await testOf("http://behind-proxy.test/mcp", {}, proxied)).ok, tunnels[0]]).toEqual([
    true,
    "behind-proxy.test:80",
  ]);
});
