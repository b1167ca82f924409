import { randomBytes } from "node:crypto";
import { textOfLength } from "./content.mjs";
import { expect } from "./measure.mjs";
import { program } from "./processes.mjs";

export const madeUpSecret = () => `sk-${randomBytes(24).toString("base64url")}`;

export const echoArgs = (tools = 2, era = "legacy", transport = "stdio") => [
  program("echo-server.mjs"),
  String(tools),
  era,
  transport,
];

export const echoServer = (tools, era) => ({
  command: process.execPath,
  args: echoArgs(tools, era),
  env: { API_KEY: madeUpSecret() },
});

export const echoConnectors = (count, toolsEach) =>
  Array.from({ length: count }, (_, n) => ({ id: `s${n}`, transport: "stdio", ...echoServer(toolsEach) }));

async function callFor(client, name, input, wanted) {
  const { content } = await client.request("tools/call", { name, arguments: input });
  expect(content?.[0]?.text === wanted, name);
}

/** Each call has its own text, and fails unless that very text comes back. */
export const echo = (client, prefix) => (n) => {
  const text = `hello from call number ${n}`;
  return callFor(client, `${prefix}echo`, { text }, text);
};

export const large = (client, prefix, length) => () =>
  callFor(client, `${prefix}large`, { length }, textOfLength(length));

export async function listAll(client, kind = "tools") {
  const items = [];
  let cursor;
  do {
    const page = await client.request(`${kind}/list`, cursor ? { cursor } : {});
    items.push(...page[kind]);
    cursor = page.nextCursor;
  } while (cursor);
  return items;
}

export const listing = (client, count, kind) => async () =>
  expect((await listAll(client, kind)).length === count, `a listing of ${count}`);
