import { expect, test } from "bun:test";
import { HushportError } from "@hushport/agent-runtime/contracts/errors";
import { declare } from "@hushport/agent-runtime/secrets/declaration";
import { fillLaunch, fillRequest, usesWorkingFolder } from "@hushport/agent-runtime/secrets/placeholders";
import fc from "fast-check";
import { connectorOf, failureOf, http, stdio, view } from "./support.ts";

const hex = "9f8e7d6c5b4a39281706f5e4d3c2b1a0";

test.each([
  [
    ["--token", "plain"],
    ["--token", "${ARG_TOKEN}"],
  ],
  [["--api-key=plain"], ["--api-key=${ARG_API_KEY}"]],
  [
    ["--password", "-starts-with-a-dash1!"],
    ["--password", "${ARG_PASSWORD}"],
  ],
  [
    ["--token", "a", "--token", "b"],
    ["--token", "${ARG_TOKEN}", "--token", "${ARG_TOKEN_2}"],
  ],
  [
    ["--profile", hex],
    ["--profile", "${ARG_PROFILE}"],
  ],
  [[hex], ["${ARG_SECRET}"]],
  [["Password=word;Server=db"], ["${ARG_SECRET}"]],
  [
    ["-u", "ann:word", "-p", "word"],
    ["-u", "${ARG_U}", "-p", "${ARG_P}"],
  ],
  [[`-p${hex}`], ["-p${ARG_PASSWORD}"]],
  [["postgres://ann:word@db/app"], ["${ARG_SECRET}"]],
  [["postgres://ann:wo/r#d@db/app"], ["${ARG_SECRET}"]],
  [["redis://:word@db"], ["${ARG_SECRET}"]],
  [["--db=postgres://ann:word@db/app"], ["--db=${ARG_DB}"]],
  [["https://docs.example/mcp?k=word"], ["${ARG_SECRET}"]],
  [
    ["-e", "FOO=word"],
    ["-e", "FOO=${ARG_FOO}"],
  ],
  [
    ["--header", "X-Team: word"],
    ["--header", "X-Team: ${ARG_X_TEAM}"],
  ],
  [
    ["--config", '{"apiKey":"word"}'],
    ["--config", "${ARG_CONFIG}"],
  ],
  [
    ["-c", "cd ${workspaceFolder} && server --token word"],
    ["-c", "${ARG_C}${workspaceFolder}${ARG_C_2}"],
  ],
])("%j leaves a placeholder, and the server gets the same", (args, shown) => {
  const connector = connectorOf(stdio({ args }));
  expect(connector.args).toEqual(shown);
  expect(fillLaunch(connector, "${workspaceFolder}").args).toEqual(args);
});

test.each([
  [["-y", "@modelcontextprotocol/server-filesystem@2025.1.14", "/tmp/hushport-aB3xY9/data", "--port", "8080"]],
  [["run", "-i", "--rm", "-e", "GITHUB_TOKEN", "ghcr.io/github/github-mcp-server"]],
  [["--token-file", "/run/token", "--no-auth", "serve", "--auth", "--verbose", "postgres://localhost/app"]],
  [["--token", "${KEY}", "--header", "Authorization: Bearer ${KEY}", "postgres://ann:${KEY}@db/app"]],
  [["-p", "8080:80", "-t", "stdio", "-u", "1000:1000", "-p", "@scope/package", "-t", "mcp/fetch"]],
  [["--token", "${UNKNOWN}", "--key=${input:api-key}"]],
])("%j stays as it is", (args) => {
  expect(connectorOf(stdio({ args, env: { KEY: "value" } })).args).toEqual(args);
});

test.each([
  ["/mcp?api_key=abc&lang=en", "/mcp?api_key=${API_KEY}&lang=${LANG}"],
  ["/mcp?k=a%2Fb&k=a%2fb+c==&empty=", "/mcp?k=${K}&k=${K_URLENCODED}&empty="],
  ["/mcp?bare", "/mcp?${QUERY}"],
  ["/mcp?k=%00%zz%ff", "/mcp?k=${K_URLENCODED}"],
  [`/s/${hex}/mcp`, "/s/${PATH_SECRET}/mcp"],
  [`/${hex}.json`, "/${PATH_SECRET}"],
  ["/token/word/sse", "/token/${PATH_SECRET}/sse"],
  ["/v1/workspaces/acme-prod/mcp", "/v1/workspaces/acme-prod/mcp"],
])("the URL %s is shown as %s, and is requested byte for byte", (typed, shown) => {
  const connector = connectorOf(http({ url: `https://docs.example${typed}#made-up-fragment` }));
  expect(connector.url).toBe(`https://docs.example${shown}`);
  expect(fillRequest(connector).url.href).toBe(`https://docs.example${typed}`);
});

test("a value filled into a URL arrives as that value, and cannot add a parameter or leave the origin", () => {
  const env = { KEY: "a b&c=d/e#f+%41", PATH: "@other.example/?" };
  const { url } = fillRequest(connectorOf(http({ url: "https://docs.example/${PATH}?key=${KEY}", env })));
  expect([url.origin, decodeURIComponent(url.pathname)]).toEqual(["https://docs.example", `/${env.PATH}`]);
  expect([...url.searchParams]).toEqual([["key", env.KEY]]);
});

test("a moved value takes no name that is in use", () => {
  const connector = connectorOf(stdio({ args: ["${ARG_TOKEN_2}", "--token", "new"], env: { ARG_TOKEN: "mine" } }));
  expect(fillLaunch(connector, undefined)).toMatchObject({
    args: ["${ARG_TOKEN_2}", "--token", "new"],
    env: { ARG_TOKEN: "mine" },
  });
});

test("the working folder is filled into args and cwd, and is an error where there is none", async () => {
  const connector = connectorOf(
    stdio({ args: ["${workspaceFolder}/a"], cwd: "${workspaceFolder}/${KEY}", env: { KEY: "x" } }),
  );
  expect([usesWorkingFolder(connector), usesWorkingFolder(connectorOf(stdio()))]).toEqual([true, false]);
  expect(fillLaunch(connector, "/p/$&")).toMatchObject({ args: ["/p/$&/a"], cwd: "/p/$&/${KEY}" });
  expect(await failureOf(() => fillLaunch(connector, undefined))).toMatchObject({ code: "no-working-folder" });
});

const fragments = [
  ...[
    "${A}",
    "${B}",
    "${ARG_TOKEN}",
    "${K}",
    "${workspaceFolder}",
    "${",
    "}",
    "$",
    "{",
    "--token",
    "--key=",
    "-e",
    "-H",
    "-p",
    "-u",
  ],
  ...["Bearer ", "://", "postgres://u:p@h", "https://h/?k=", "token", "k", "%2F", "%", "%e9", "é", "\\", ".", hex],
  ..." =:@/?&#+\"',;-",
];
const text = fc
  .array(fc.oneof(fc.constantFrom(...fragments), fc.string({ maxLength: 4 })), { maxLength: 8 })
  .map((parts) => parts.join(""));
const env = fc.dictionary(fc.constantFrom("A", "K", "ARG_TOKEN", "__proto__"), text);
const seeded = { seed: 20270104, numRuns: 4000 };

function filledByHand(typed: string, values: object, encode = (value: string) => value) {
  const names = Object.entries(values).map(([name, value]) => [`\${${name}}`, encode(value)]);
  const known = new Map(names);
  return typed.replace(/\$\{\w+\}/g, (whole) => known.get(whole) ?? whole);
}

test("moving never changes the arguments that a server gets", () => {
  const sameArguments = fc.property(fc.array(text, { maxLength: 5 }), env, (args, env) => {
    const launch = fillLaunch(connectorOf(stdio({ args, env })), "/project");
    expect(launch.args).toEqual(args.map((arg) => filledByHand(arg, { ...env, workspaceFolder: "/project" })));
  });
  fc.assert(sameArguments, seeded);
});

test("moving never changes the URL that is requested", () => {
  const sameRequest = fc.property(text, text, env, (path, query, env) => {
    const url = `https://docs.example/${path}?${query}`.trim();
    const expected = new URL(filledByHand(url, env, encodeURIComponent)).href.split("#")[0];
    expect(fillRequest(connectorOf(http({ url, env }))).url.href).toBe(expected);
  });
  fc.assert(sameRequest, seeded);
});

test("saving any connector's own view changes nothing", () => {
  const headers = fc.dictionary(fc.constantFrom("A", "Cookie", "Authorization"), text);
  const optional = {
    name: text,
    args: fc.array(text, { maxLength: 5 }),
    cwd: text,
    env,
    headers,
    enabled: fc.boolean(),
    allowTools: fc.array(text, { maxLength: 2 }),
    needs: fc.subarray(["A", "K", "Cookie"]),
    shared: fc.boolean(),
    idleSeconds: fc.integer({ min: 1 }),
    scrub: fc.record({ env: fc.dictionary(fc.constantFrom("A", "K"), fc.boolean()) }),
  };
  const kind = fc.oneof(
    fc.constant(stdio()),
    text.map((rest) => http({ url: `https://docs.example/${rest}` })),
  );
  const unchanged = fc.property(kind, fc.record(optional, { requiredKeys: [] }), (base, fields) => {
    const input = { ...base, ...fields };
    const stored = declare(input);
    expect(declare(JSON.parse(JSON.stringify(view(connectorOf(input)))), stored)).toEqual(stored);
    expect(declare(JSON.parse(JSON.stringify(stored)))).toEqual(stored);
  });
  fc.assert(unchanged, seeded);
});

test("a generated key shows in no view and no error, whatever stands around it", () => {
  const around = fc.tuple(text, fc.constantFrom(" ", "=", "&k="), text);
  const hidden = fc.property(around, fc.boolean(), ([before, separator, after], isUrl) => {
    const planted = `${before}${separator}7c1e9a04b8d2f6357c1e9a04b8d2f635 ${after}`;
    let shown: string;
    try {
      shown = JSON.stringify(
        view(connectorOf(isUrl ? http({ url: `https://docs.example/${planted}` }) : stdio({ args: [planted] }))),
      );
    } catch (error) {
      expect(error).toBeInstanceOf(HushportError);
      shown = error.message;
    }
    expect(shown).not.toContain("7c1e9a04b8d2f635");
  });
  fc.assert(hidden, seeded);
});

test.each([
  "a",
  "A",
  "1",
  "key=",
  "://?",
  "a://",
  "a://b:",
  "${",
  "Bearer ",
  '"key":"',
  "/",
  "--key ",
  "a.",
  "a@",
  "&k=v",
  "%",
])("a megabyte of %j hangs nothing", (unit) => {
  const long = unit.repeat(1_000_000 / unit.length);
  const local = connectorOf(stdio({ args: [long], env: { KEY: long, [long.replaceAll("=", "")]: "x" } }));
  expect(view(local).secretKeys.env).toContain("KEY");
  expect(fillLaunch(local, undefined).args).toEqual([long]);
  const url = `https://docs.example/${long}?${long.slice(0, 100_000)}x`;
  const remote = connectorOf(http({ url }));
  expect(view(remote).id).toBe("docs");
  expect(fillRequest(remote).url.href).toBe(new URL(url).href);
});
