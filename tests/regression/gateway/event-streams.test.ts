import { afterAll, beforeAll, expect, test } from "bun:test";
import { createServer, type ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { Hushport, until } from "../support/hushport.ts";
import { listening } from "../support/servers.ts";

const hushport = new Hushport();
let token: string;
beforeAll(async () => {
  await hushport.serve();
  token = await hushport.agentToken("reader");
});
afterAll(() => hushport[Symbol.asyncDispose]());

const STREAM = { "content-type": "text/event-stream" };
const CONTENT = '{"id":1234567890123456789,"name":"Zoë ✓"}';
const results = {
  initialize: '{"protocolVersion":"2025-11-25","capabilities":{"tools":{}}}',
  "tools/list": '{"tools":[{"name":"get","inputSchema":{"type":"object"}}]}',
  "tools/call": `{"content":[],"structuredContent":${CONTENT}}`,
};
const answerTo = ({ id, method }, result = results[method]) => `data: {"jsonrpc":"2.0","id":${id},"result":${result}}`;

async function connected(handle) {
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await Array.fromAsync(request));
    handle(request, response, body.length > 0 ? JSON.parse(body) : {});
  });
  const { port, url } = await listening(server);
  const id = `web-${port}`;
  await hushport.save({ id, transport: "http", url });
  const call = (signal?: AbortSignal) =>
    fetch(`${hushport.url}/mcp/${id}`, {
      method: "POST",
      signal,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get"}}',
    }).then((response) => response.text());
  return { call, [Symbol.dispose]: () => server.close().closeAllConnections() };
}

/** A Streamable HTTP server that wants its session id, and answers everything as an event stream. */
const streamable = (onCall, onResume = (response) => response.writeHead(405).end()) =>
  connected(({ method, headers }, response, message) => {
    if (message.method !== "initialize" && headers["mcp-session-id"] !== "one") return response.writeHead(400).end();
    if (headers["last-event-id"]) return onResume(response, headers["last-event-id"]);
    if (message.id === undefined) return response.writeHead(method === "POST" ? 202 : 405).end();
    response.writeHead(200, { ...STREAM, "mcp-session-id": "one" });
    if (message.method === "tools/call") onCall(response, message);
    else response.write(`${answerTo(message)}\n\n`);
  });

test.each([
  ["plain", (answer) => `${answer}\n\n`],
  [
    "with ids, comments and CRLF",
    (answer) => `id: 1\r\ndata:\r\n\r\n: hi\r\nevent: message\r\nid: 2\r\n${answer}\r\n\r\n`,
  ],
  ["after a byte order mark, on two lines", (answer) => `\uFEFF${answer.replace(",", ",\ndata: ")}\n\n`],
  ["after events that are no messages", (answer) => `event: ping\ndata: 1\n\ndata: {oops\n\n${answer}\n\n`],
])("an answer that comes byte by byte keeps its text and its long integers: %s", async (_, frame) => {
  using web = await streamable(async (response, message) => {
    for (const byte of Buffer.from(frame(answerTo(message)))) {
      response.write(Buffer.of(byte));
      await sleep(1);
    }
    response.end();
  });
  expect(await web.call()).toContain(CONTENT);
});

test("a broken stream is resumed from its last id, once, and the call is not sent again", async () => {
  const [calls, resumedFrom] = [[], []];
  using web = await streamable(
    (response, message) => {
      calls.push(message);
      response.write("retry: 20\nid: a\ndata:\n\nid: b\ndata:\n\n", () => setTimeout(() => response.destroy(), 100));
    },
    (response, lastId) => {
      resumedFrom.push(lastId);
      response.writeHead(200, STREAM).end(`${answerTo(calls[0])}\n\n`);
    },
  );
  expect(await web.call()).toContain(CONTENT);
  await sleep(200);
  expect([calls.length, resumedFrom]).toEqual([1, ["b"]]);
});

test("a call that is given up closes its stream, which is not resumed", async () => {
  const leaving = new AbortController();
  const seen = [];
  using web = await streamable(
    (response) => {
      response.on("close", () => seen.push("closed")).write("retry: 20\nid: a\ndata:\n\n");
      setTimeout(() => leaving.abort(), 100);
    },
    (response) => response.writeHead(405).end(String(seen.push("resumed"))),
  );
  await web.call(leaving.signal).catch(String);
  await until(() => seen.length > 0, "the stream to close");
  await sleep(200);
  expect(seen).toEqual(["closed"]);
});

test("a stream that breaks with no id says that the call may have run", async () => {
  using web = await streamable((response) => response.write(": hi\n\n", () => response.destroy()));
  expect(await web.call()).toContain("may have run");
});

test("an answer nested past the limit is refused by name", async () => {
  const nested = `{"a":${"[".repeat(100_000)}${"]".repeat(100_000)}}`;
  using web = await streamable((response, message) => response.end(`${answerTo(message, nested)}\n\n`));
  expect(await web.call()).toContain("500 levels");
});

test("the older HTTP+SSE keeps long integers too", async () => {
  let stream: ServerResponse;
  using web = await connected(({ method, url }, response, message) => {
    if (method === "GET") {
      stream = response.writeHead(200, STREAM);
      return stream.write("event: endpoint\ndata: /messages\n\n");
    }
    response.writeHead(url === "/messages" ? 202 : 405).end();
    if (url === "/messages" && message.id !== undefined) stream.write(`${answerTo(message)}\n\n`);
  });
  expect(await web.call()).toContain(CONTENT);
});
