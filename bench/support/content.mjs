const VERBS = "list get create update delete search move archive export import".split(" ");
const NOUNS = "issue page file invoice ticket branch channel contact report event".split(" ");

const hex = (seed) => (Math.imul(seed + 1, 2654435761) >>> 0).toString(16).padStart(8, "0");
const texts = new Map();

/** Log-like lines with quotes, paths and ids, so that JSON escaping and scrubbing have real work. */
export function textOfLength(length) {
  if (!texts.has(length)) {
    const line = (n) =>
      `${n} ${VERBS[n % 10]} "${NOUNS[n % 7]}" /srv/data/${hex(n)}.json id=${hex(-n)}${hex(n * 3)} took ${n % 997} ms\n`;
    const lines = Array.from({ length: length / 50 + 1 }, (_, n) => line(n));
    texts.set(length, lines.join("").slice(0, length));
  }
  return texts.get(length);
}

function fillerTool(n) {
  const [verb, noun] = [VERBS[n % 10], NOUNS[Math.floor(n / 10) % 10]];
  const properties = {
    id: { type: "string", description: `The id of the ${noun}` },
    fields: { type: "array", items: { type: "string" }, description: "The fields to include in the answer" },
    limit: { type: "integer", minimum: 1, description: "The most results to return" },
  };
  return {
    name: `${verb}_${noun}_${n}`,
    description: `Use this to ${verb} a ${noun} in the workspace. Answers with the ${noun} and its fields as JSON.`,
    inputSchema: { type: "object", properties, required: ["id"] },
  };
}

export function toolsOfCount(count) {
  const tool = (name, description, properties) => ({ name, description, inputSchema: { type: "object", properties } });
  return [
    tool("echo", "Answers with its text.", { text: { type: "string" } }),
    tool("large", "Answers with a text of that length.", { length: { type: "integer" } }),
    ...Array.from({ length: count - 2 }, (_, n) => fillerTool(n)),
  ];
}
