import fc from "fast-check";
import { seed } from "./plan.ts";

const key = (name: string) => `io.modelcontextprotocol/${name}`;

const awkward = fc.constantFrom(
  null,
  "",
  -1,
  1.5,
  [],
  [null],
  {},
  { toString: 0, valueOf: 0 },
  [{ toString: 0, valueOf: 0 }],
  JSON.parse('{"__proto__":{"name":"it__echo"}}'),
  "__proto__",
  "constructor",
  "\ud800\0\n\r\u2028",
  "x".repeat(70_000),
);
const anything = fc.oneof(awkward, fc.jsonValue({ maxDepth: 2 }));
const mostly = (...values: unknown[]) => fc.oneof({ weight: 3, arbitrary: fc.constantFrom(...values) }, anything);
const someOf = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });

const methods = `initialize ping server/discover tools/list tools/call tools/call tools/call prompts/list prompts/get
  resources/list resources/templates/list resources/read resources/subscribe resources/unsubscribe completion/complete
  logging/setLevel tasks/get tasks/cancel subscriptions/listen notifications/cancelled notifications/initialized
  notifications/roots/list_changed __proto__ constructor`.split(/\s+/);

const meta = fc.record(
  {
    [key("protocolVersion")]: mostly("2026-07-28", "2026-07-28", "2025-06-18"),
    [key("clientCapabilities")]: fc.constantFrom({}, { elicitation: {} }, { elicitation: {} }, [], null),
    [key("logLevel")]: mostly("debug"),
    progressToken: anything,
  },
  { requiredKeys: [key("protocolVersion"), key("clientCapabilities")] },
);

const params = someOf({
  _meta: fc.oneof({ weight: 4, arbitrary: meta }, anything),
  name: mostly("it__echo", "it__", "__", "nobody__echo"),
  arguments: mostly({ text: "hello" }),
  uri: mostly("hushport://it/a", "note://same"),
  ref: someOf({ type: mostly("ref/prompt", "ref/resource"), name: anything, uri: mostly("hushport://it/a") }),
  notifications: someOf({ toolsListChanged: mostly(true), resourceSubscriptions: anything }),
  capabilities: fc.constantFrom({}, [], null, 7),
  protocolVersion: mostly("2025-03-26"),
  level: mostly("info"),
  requestState: mostly("hushport-waiting:none"),
  ...Object.fromEntries(["cursor", "requestId", "taskId", "inputResponses"].map((name) => [name, anything])),
});

/** Well-formed requests, but for their ids, with params of any shape. */
export const request = fc.record({ jsonrpc: fc.constant("2.0"), method: fc.constantFrom(...methods), params });

const message = someOf({
  jsonrpc: mostly("2.0"),
  id: mostly(1, "a"),
  method: mostly("ping", "tools/call"),
  params: anything,
  result: anything,
  error: anything,
});

const damaged = fc
  .tuple(message, fc.nat(), fc.nat(5), fc.uint8Array({ maxLength: 4 }))
  .map(([value, place, cut, noise]) => {
    const bytes = Buffer.from(JSON.stringify(value));
    const at = place % bytes.length;
    return Buffer.concat([bytes.subarray(0, at), noise, bytes.subarray(at + cut)]);
  });

/** Bytes that may or may not be a message or a batch. */
export const garbage = fc.oneof(
  fc
    .oneof(message, anything, fc.array(fc.oneof(message, anything), { maxLength: 5 }))
    .map((value) => Buffer.from(JSON.stringify(value))),
  damaged,
  fc.uint8Array({ maxLength: 200 }).map(Buffer.from),
);

export const samples = <T>(arbitrary: fc.Arbitrary<T>, numRuns: number) => fc.sample(arbitrary, { seed, numRuns });
