import { describe, expect, test } from "bun:test";
import { generateKeyPairSync } from "node:crypto";
import { sealValues } from "@hushport/agent-runtime/secrets/declaration";
import { Scrubber } from "@hushport/agent-runtime/secrets/scrubber";
import { TextSearch } from "@hushport/agent-runtime/secrets/text-search";
import fc from "fast-check";
import { connectorOf, failureOf, http, scrubberOf, stdio, view } from "./support.ts";

const hex = "9f8e7d6c5b4a39281706f5e4d3c2b1a0";
const uuid = "3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c";
const pem = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).trim();
const FOO = "[hushport:hidden db.FOO]";
const holding = (value: string, fields = {}) => scrubberOf(stdio({ env: { FOO: value }, ...fields }));
const seeded = { seed: 20270104, numRuns: 1500 };

describe("what is hidden", () => {
  test.each([
    ...["production", "true", "8080", "us-east-1", "postgres", "text-embedding-3-small", "application/json"],
    ...["/home/ann/data.db", `/var/data/${uuid}`, "C:\\Users\\ann", "~/notes", "data/db.sqlite3", "ann@example.com"],
    ...["ep-cool-a1b2c3d4.us-east-2.aws.example.com", "https://api.example.com/v1?api-version=2024-02-15", "10.0.0.12"],
    ...["postgres://app@db:5432/app", "claude-3-5-sonnet-20241022", "meta-llama/Llama-3.1-8B-Instruct", "en_US.UTF-8"],
    ...["--max-old-space-size=4096", "America/New_York", "2025-06-18T10:00:00Z", "repos,issues,pull_requests"],
    ...["getUserById", "utf8mb4_0900_ai_ci", "Mozilla/5.0 (X11; Linux x86_64)", "Use a basic approach", "*/5 * * * *"],
  ])("%s passes", (value) => {
    expect(holding(value).text(`is ${value}.`)).toBe(`is ${value}.`);
  });

  test.each([
    ...[hex, uuid, "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl", "sk-madeupmadeup", "Tr0ub4dor&3xyz", pem],
    ...[
      "/9jK2mQ+x7Lp0Zr4Vn8Tb1Yc6Hd3Fg5Ws/AeUiOo",
      "qzvkxwjhpfmtlrbn",
      "4929173650284417",
      "made-up-a1b2c3",
      "P@ssw0rd",
    ],
  ])("%s is hidden under any key", (value) => {
    expect(holding(value).text(`is ${value}.`)).toBe(`is ${FOO}.`);
  });

  test.each([
    [`Bearer ${hex}`, hex],
    ["Bearer made-up-words", "made-up-words"],
    [`Basic ${btoa("ann:hunter22")}`, "hunter22"],
    ["postgres://ann:hunter22@db/app", "hunter22"],
    ["postgres://ann:p%40ss%2Fw0rd@db/app", "p@ss/w0rd"],
    ["ann:hunter22@tcp(db:3306)/app", "hunter22"],
    ["Server=db;User Id=ann;Password=hunter22;", "hunter22"],
    [`https://hooks.example/services/${hex}`, hex],
    [`theme=dark; sid=${hex}`, hex],
    ['{"Authorization": "Bearer made-up-words", "Version": "2022-06-28"}', "made-up-words"],
    [pem, pem.split("\n")[1]],
  ])("the secret part of %s is hidden alone", (value, part) => {
    expect(holding(value).text(`${part} dark 2022-06-28 ann`)).toBe(`${FOO} dark 2022-06-28 ann`);
  });

  test("a plain short password is hidden only inside its whole credential", () => {
    const scrubber = scrubberOf(stdio({ env: { FOO: "postgres://app:postgres@db/app", PASSWORD: "postgres" } }));
    expect(scrubber.text("postgres 16")).toBe("postgres 16");
    expect(scrubber.text("postgres://app:postgres@db/app")).toBe(FOO);
    expect(scrubber.text("postgresql://app:postgres@db:5432")).toBe(`postgresql://${FOO}db:5432`);
  });

  test("a key's name only adds", () => {
    const env = {
      API_KEY: "made-up-words",
      LOG_LEVEL: hex,
      TOKEN_FILE: "tokens/mine.json",
      CREDENTIALS: "/etc/key.json",
    };
    const input = http({ env, headers: { Cookie: "a=first-cookie; b=en", Accept: "application/json" } });
    expect(view(connectorOf(input)).scrubbedKeys).toEqual({ env: ["API_KEY", "LOG_LEVEL"], headers: ["Cookie"] });
    expect(scrubberOf(input).text("first-cookie en")).toBe("[hushport:hidden docs.Cookie] en");
  });

  test("a place passes under a credential's name, and a credential that resembles one does not", () => {
    const env = {
      CREDENTIALS: "account.json",
      AUTH_SERVER: "id.example.com",
      AUTH_EMAIL: "ann@example.com",
      TOKEN: "made.up.words",
    };
    expect(view(connectorOf(stdio({ env }))).scrubbedKeys.env).toEqual(["TOKEN"]);
  });

  test("a per-key setting overrides either way", () => {
    const scrub = { env: { A: true, B: false }, headers: { "x-key": false } };
    const input = stdio({ env: { A: "acme", B: hex }, headers: { "X-Key": uuid }, scrub });
    expect(scrubberOf(input).text(`acme ${hex} ${uuid}`)).toBe(`[hushport:hidden db.A] ${hex} ${uuid}`);
    expect(view(connectorOf(input)).scrubbedKeys).toEqual({ env: ["A"], headers: [] });
  });

  test("static, OAuth and the runtime's own tokens are hidden whatever they look like", () => {
    const { a, b, c } = sealValues({ a: "static-words", b: "oauth-words", c: "admin-words" });
    const connectors = [{ ...connectorOf(http()), managed: { tokens: [a] } }];
    const scrubber = new Scrubber({
      connectors: () => connectors,
      tokens: () => [{ connectorId: "x", key: "B", value: b }],
    });
    scrubber.hold({ connectorId: "hushport", key: "C", value: c });
    expect(scrubber.text("static-words oauth-words admin-words")).toBe(
      "[hushport:hidden docs.TOKEN] [hushport:hidden x.B] [hushport:hidden hushport.C]",
    );
  });

  test("what a server inherits by name, or as its proxy, is judged like its own values", () => {
    const scrubber = scrubberOf();
    const env = { FOO: hex, STAGE: "production", HTTPS_PROXY: "http://ann:hunter22@proxy:3128", TERM_SESSION: uuid };
    scrubber.inherit(connectorOf(stdio({ passEnv: ["FOO", "STAGE"] })), env);
    expect(scrubber.text(`${hex} production hunter22 ${uuid}`)).toBe(
      `${FOO} production [hushport:hidden db.HTTPS_PROXY] ${uuid}`,
    );
  });

  test("a dropped value stays hidden, even if nothing was scrubbed while it was held", () => {
    let connectors = [];
    const scrubber = new Scrubber({ connectors: () => connectors, tokens: () => [] });
    const change = (fields) => {
      connectors = [connectorOf(stdio(fields))];
      scrubber.refresh();
    };
    change({ env: { FOO: hex } });
    change({ env: { FOO: uuid } });
    expect(scrubber.text(`${hex} ${uuid}`)).toBe(`${FOO} ${FOO}`);
    change({ env: { FOO: uuid, BAR: "acme" }, scrub: { env: { FOO: false, BAR: true } } });
    expect(scrubber.text(`${hex} ${uuid} acme`)).toBe(`${FOO} ${uuid} [hushport:hidden db.BAR]`);
    change({ env: { BAR: "acme" } });
    expect(scrubber.text("acme")).toBe("acme");
  });

  test("a shared value is named after its sender, and overlapping values leave nothing", () => {
    const scrubber = scrubberOf(stdio({ env: { FOO: hex } }), http({ env: { A: hex, B: hex.slice(20) + uuid } }));
    expect([scrubber.text(hex, "db"), scrubber.text(hex, "docs")]).toEqual([FOO, "[hushport:hidden docs.A]"]);
    expect(scrubber.text(hex + uuid, "db")).toBe(`${FOO}[hushport:hidden docs.B]`);
  });
});

describe("encoded forms", () => {
  const value = 'Tr0ub4dor&3/"é"+<x>?!~';
  test.each([
    JSON.stringify(value).slice(1, -1),
    JSON.stringify(JSON.stringify(value)).slice(3, -3),
    'Tr0ub4dor&3/\\"\\u00e9\\"+<x>?!~',
    'Tr0ub4dor\\u00263/\\"é\\"+\\u003cx\\u003e?!~',
    encodeURIComponent(value),
    new URLSearchParams({ v: value }).toString().slice(2),
    "Tr0ub4dor%263%2f%22%c3%a9%22%2b%3cx%3e%3f%21~",
    Buffer.from(value).toString("base64"),
    Buffer.from(value).toString("base64url"),
  ])("%s", (form) => {
    expect(holding(value).text(`(${form})`)).toBe(`(${FOO})`);
  });

  test.each(["", "a", "ab", "user:"])("base64 after %j", (before) => {
    expect(holding(hex).text(btoa(`${before}${hex} and more`))).toMatch(/^.{0,8}\[hushport:hidden db\.FOO\].{0,16}$/);
  });
});

describe("messages", () => {
  test("values, keys and numbers are scrubbed wherever they are", () => {
    const scrubber = scrubberOf(stdio({ env: { FOO: hex, PIN: "48213975" } }));
    const inner = (secret, pin) => ({
      type: secret,
      data: secret,
      blob: secret,
      progressToken: secret,
      [secret]: [[pin]],
    });
    const message = (secret, pin) => ({
      structuredContent: inner(secret, pin),
      content: [{ type: "text", text: secret }],
    });
    expect(scrubber.message(message(hex, 48213975))).toEqual(message(FOO, "[hushport:hidden db.PIN]"));
  });

  test("a key of digits is scrubbed as an integer beyond 2^53 too", () => {
    const structuredContent = { key: 7309184426015538291n, other: 7309184426015538292n };
    expect(holding("7309184426015538291").message({ structuredContent })).toEqual({
      structuredContent: { key: FOO, other: 7309184426015538292n },
    });
  });

  test("keys that become one marker keep their values, beside __proto__", () => {
    const scrubbed = holding(hex).message(JSON.parse(`{"${hex}": 1, "__proto__": "${hex}", "${btoa(hex)}": 2}`));
    expect(JSON.stringify(scrubbed)).toBe(`{"${FOO}":1,"__proto__":"${FOO}","${FOO} 2":2}`);
  });

  test("media and protocol fields are never rewritten", () => {
    const env = { FOO: hex, A: "text", B: "complete", C: "content" };
    const scrubber = scrubberOf(stdio({ env, scrub: { env: { A: true, B: true, C: true } } }));
    const message = () => ({
      resultType: "complete",
      progressToken: hex,
      requestState: btoa(hex),
      _meta: { progressToken: hex },
      content: [
        { type: "text", text: "hello" },
        { type: "image", mimeType: "image/png", data: btoa(hex) },
        { type: "audio", mimeType: "audio/wav", data: btoa(hex) },
        { type: "resource", resource: { uri: "file:///a", blob: btoa(hex) } },
      ],
    });
    expect(scrubber.message(message())).toEqual(message());
  });

  test("data that only resembles media is scrubbed", () => {
    const odd = (data) => ({ type: { toString: 1 }, mimeType: "image/png", data });
    expect(holding(hex).message(odd(hex))).toEqual(odd(FOO));
  });

  test("100,000 levels overflow no stack", async () => {
    const innermost = [hex];
    let nested: unknown = innermost;
    for (let depth = 0; depth < 100_000; depth++) nested = depth % 2 ? [nested] : { nested };
    const scrubber = holding(hex);
    expect(scrubber.admit("db", nested)).toBe(nested);
    scrubber.message(nested);
    expect(innermost).toEqual([FOO]);
    expect(await failureOf(() => scrubber.admit("db", nested))).toMatchObject({ code: "invalid-input" });
  });
});

describe("markers in a request", () => {
  const scrubber = scrubberOf(
    stdio({ env: { FOO: hex, TENANT_ID: uuid } }),
    http({ env: { ORG_ID: uuid } }),
    stdio({ id: "other" }),
  );
  const tenant = "[hushport:hidden db.TENANT_ID]";

  test.each([
    ["db", { content: `KEY=${FOO}` }],
    ["db", { [FOO]: 1 }],
    ["other", [[tenant]]],
    ["db", "[hushport:hidden db.UNKNOWN_ID]"],
  ])("to %s, %j is refused with the reason", async (id, args) => {
    const { code, message } = await failureOf(() => scrubber.admit(id, { arguments: args }));
    expect([code, message]).toEqual(["invalid-input", expect.stringContaining("could replace the real value")]);
    expect(message).not.toContain(hex);
  });

  test("an id is filled in for a connector that holds it, and the request itself is left alone", () => {
    const request = { arguments: { path: `/tenants/${tenant}/x` } };
    for (const id of ["db", "docs"]) expect(scrubber.admit(id, request).arguments.path).toBe(`/tenants/${uuid}/x`);
    expect(request.arguments.path).toContain(tenant);
  });

  test("text that only describes a marker passes", () => {
    expect(scrubber.admit("db", { text: "[hushport:hidden ID.KEY]" })).toEqual({ text: "[hushport:hidden ID.KEY]" });
  });
});

describe("seeded properties", () => {
  const secret = fc.tuple(fc.string({ unit: "grapheme", maxLength: 12 }), fc.uuid()).map(([odd, id]) => `k${odd}${id}`);
  const forced = (value: string) => holding(value, { scrub: { env: { FOO: true } } });
  const narrow = (minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom(..."aab"), minLength, maxLength, size: "max" });

  test("the search finds exactly what a plain search finds", () => {
    const agrees = fc.property(
      fc.uniqueArray(narrow(1, 40), { maxLength: 6 }),
      fc.array(fc.oneof(narrow(0, 9), fc.nat())),
      (needles, parts) => {
        const text = parts
          .map((part) => (typeof part === "string" ? part : (needles[part % needles.length] ?? "")))
          .join("");
        const longestFirst = needles.toSorted((a, b) => b.length - a.length);
        const plain = [...text].flatMap((_, start) =>
          longestFirst
            .filter((needle) => text.startsWith(needle, start))
            .map((needle) => ({ start, end: start + needle.length, text: needle })),
        );
        expect(new TextSearch(needles).findAll(text)).toEqual(plain);
      },
    );
    fc.assert(agrees, seeded);
  });

  test("no secret leaks, in any form or place", () => {
    const form = fc.constantFrom<(text: string) => string>(String, JSON.stringify, encodeURIComponent, (text) =>
      Buffer.from(text).toString("base64"),
    );
    const noLeak = fc.property(
      secret,
      form,
      fc.string(),
      fc.string(),
      fc.jsonValue(),
      (value, encode, before, key, other) => {
        const text = encode(before + value + key);
        const scrubbed = JSON.stringify(forced(value).message({ result: [other, { [key]: text, [text]: 1 }] }));
        expect(scrubbed).not.toContain(value.slice(-36));
        expect(scrubbed).not.toContain(JSON.stringify(text).slice(1, -1));
      },
    );
    fc.assert(noLeak, seeded);
  });

  test("a message without a secret does not change", () => {
    const unchanged = fc.property(secret, fc.json(), (value, json) => {
      const scrubber = forced(value);
      expect(JSON.stringify(scrubber.admit("db", scrubber.message(JSON.parse(json))))).toBe(
        JSON.stringify(JSON.parse(json)),
      );
    });
    fc.assert(unchanged, seeded);
  });

  test("a stream gives the same text however it is cut", () => {
    const sameText = fc.property(narrow(4, 20), fc.array(narrow(0, 12)), (value, chunks) => {
      const scrubber = forced(value);
      const stream = scrubber.stream();
      expect(chunks.map(stream.push).join("") + stream.end()).toBe(scrubber.text(chunks.join("")));
    });
    fc.assert(sameText, seeded);
  });
});

test("a stream holds back only what may be the start of a secret", () => {
  const stream = holding(hex).stream();
  expect(stream.push("ready\n")).toBe("ready\n");
  expect(stream.push(`key ${hex.slice(0, 9)}`)).toBe("key ");
  expect(stream.push(`${hex.slice(9)}\n9f8`)).toBe(`${FOO}\n`);
  expect(stream.end()).toBe("9f8");
});
