import { expect, test } from "bun:test";
import { limits } from "@hushport/agent-runtime/contracts/limits";
import { idAtEdges, splitLines } from "@hushport/agent-runtime/protocol/lines";
import { isMessage, parseJson } from "@hushport/agent-runtime/protocol/parse";
import fc from "fast-check";
import { garbage } from "./support/messages.ts";
import { seed, sized, TIME_LIMIT_MS } from "./support/plan.ts";

const holds = (name: string, ...property) =>
  test(name, () => fc.assert(fc.property(...property), { seed, numRuns: sized(500, 50_000) }), TIME_LIMIT_MS);

const MAX_BYTES = 600;
const tricky = fc.string({ unit: fc.constantFrom(...'"\\[]{},: a😀é\r'), maxLength: 30 });
const line = fc
  .tuple(tricky, fc.constantFrom(0, 0, 560, 600, 3000))
  .map(([text, pad]) => text + "x".repeat(pad) + text);
const cuts = fc.array(fc.integer({ min: 1, max: 900 }), { minLength: 1 });

function split(text: string, sizes: number[]) {
  const seen = [];
  const read = splitLines({ line: (line) => seen.push(line), oversized: (edges) => seen.push({ edges }) }, MAX_BYTES);
  const bytes = Buffer.from(text);
  for (let at = 0, turn = 0; at < bytes.length; at += sizes[turn++ % sizes.length]) {
    read(bytes.subarray(at, at + sizes[turn % sizes.length]));
  }
  return seen;
}

holds(
  "lines come whole however the bytes are cut, and one past the limit spoils no other",
  fc.array(line),
  cuts,
  (lines, sizes) => {
    const expected = lines.map((text) => (Buffer.byteLength(text) > MAX_BYTES ? { edges: expect.any(String) } : text));
    expect(split(lines.map((text) => `${text}\n`).join(""), sizes)).toEqual(expected);
  },
);

const id = fc.oneof(fc.integer(), fc.double({ noNaN: true, noDefaultInfinity: true }).filter(Boolean), tricky);

holds(
  "the id of an oversized message is its own, never one from its payload",
  id,
  fc.nat(2),
  tricky,
  cuts,
  (id, place, text, sizes) => {
    const result = { id: "inner", pad: "x".repeat(900), text, last: { id: 77 } };
    const orders = [
      { jsonrpc: "2.0", id, result },
      { result, id, jsonrpc: "2.0" },
      { jsonrpc: "2.0", result },
    ];
    const [{ edges }] = split(`${JSON.stringify(orders[place])}\n`, sizes);
    expect(idAtEdges(edges)).toBe(orders[place].id);
  },
);

holds("any bytes are parsed, or refused in words that do not quote them", garbage, (bytes) => {
  let value: unknown;
  try {
    value = parseJson(bytes.toString());
  } catch (error) {
    expect(error.message).toBe("Parse error: the message is not valid JSON");
    expect(() => JSON.parse(bytes.toString())).toThrow();
  }
  if (isMessage(value)) expect(typeof value.method === "string" || Boolean(value.result ?? value.error)).toBe(true);
});

holds(
  "nesting is counted exactly, whatever the strings hold",
  tricky,
  fc.integer({ min: -2, max: 2 }),
  (text, over) => {
    const levels = limits.messageDepth + over;
    const json = `[${JSON.stringify(text)},`.repeat(levels) + JSON.stringify(text) + "]".repeat(levels);
    if (over > 0) expect(() => parseJson(json)).toThrow("500 levels");
    else expect(parseJson(json)[0]).toBe(text);
  },
);
