// The floor: it parses, renumbers and forwards, with no authentication, routing, scrubbing or log.
import { spawn } from "node:child_process";
import { splitLines } from "../support/lines.mjs";
import { serveJson } from "./json-http.mjs";

const [command, ...args] = process.argv.slice(2);
const server = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
const waiting = new Map();
let lastId = 0;

const forwardAnswer = (line) => {
  const message = JSON.parse(line);
  const { id, reply } = waiting.get(message.id);
  waiting.delete(message.id);
  reply(200, JSON.stringify({ ...message, id }));
};
server.stdout.on("data", splitLines(forwardAnswer));

serveJson((body, reply) => {
  const message = JSON.parse(body);
  if (message.id === undefined) return reply(202);
  waiting.set(++lastId, { id: message.id, reply });
  server.stdin.write(`${JSON.stringify({ ...message, id: lastId })}\n`);
});
