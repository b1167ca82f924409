import { describe, expect, test } from "bun:test";
import { github, Home, server, servers, tokens } from "./support.ts";

const BROKEN = "mcp: [LEAK";

describe("token_ref", () => {
  test.each(["GitHub", "git-hub", "../auth.yaml", "HUSHPORT_MCP_TOKEN_GITHUB", '" github"', '"github\\n"', '""'])(
    "%s is invalid, and no source is read",
    async (ref) => {
      using home = new Home(servers(server("a", `token_ref: ${ref}`)), BROKEN);
      const { outcome, said } = await home.serve({ HUSHPORT_MCP_TOKEN_GITHUB: "t", HUSHPORT_MCP_TOKEN_GIT_HUB: "t" });
      expect(outcome).toEqual({ a: "invalid-reference" });
      expect(said).not.toMatch(/auth\.yaml|git.?hub/i);
    },
  );

  test("is not the server's name, nor a property that every object has", async () => {
    const refs = ["other", "constructor", "__proto__"];
    const entries = refs.map((ref, index) => server(index ? `s${index}` : "github", `token_ref: ${ref}`));
    using home = new Home(servers(...entries), tokens({ github: "file" }));
    const { outcome } = await home.serve({ HUSHPORT_MCP_TOKEN_GITHUB: "t", MCP_GITHUB_TOKEN: "t", other: "t" });
    expect(Object.values(outcome)).toEqual(refs.map(() => "secret-unavailable"));
  });

  test("may be all digits, as typed", async () => {
    using home = new Home(servers(server("a", "token_ref: 007")), "mcp:\n  7: {token: no}\n  007: {token: bond}\n");
    expect((await home.serve()).outcome).toEqual({ a: ["bond"] });
  });

  test("the variable wins, and the file serves only in its absence", async () => {
    using home = new Home(github, tokens({ github: "file" }));
    const won = await home.serve({ HUSHPORT_MCP_TOKEN_GITHUB: "variable" });
    expect(won.outcome.github).toEqual(["variable"]);
    expect(won.connectors[0].managed.tokenSources).toEqual(["environment variable HUSHPORT_MCP_TOKEN_GITHUB"]);
    const absent = await home.serve();
    expect(absent.outcome.github).toEqual(["file"]);
    expect(absent.connectors[0].managed.tokenSources).toEqual([`mcp.github.token in ${home.path}/auth.yaml`]);
  });

  test.each(["", "  ", "LEAK ", "LEAK\t", "LEAK\n", "LE\r\nAK", "LE\tAK", "LE\x7fAK", "LE\x85AK", "LEAK\ud800"])(
    "the token %j fails from either source, with no fallback and no trimming",
    async (token) => {
      using home = new Home(github, tokens({ github: "file" }));
      const fromVariable = await home.serve({ HUSHPORT_MCP_TOKEN_GITHUB: token });
      home.write("auth.yaml", tokens({ github: token }));
      for (const { outcome, said } of [fromVariable, await home.serve()]) {
        expect(outcome.github).toBe("secret-unavailable");
        expect(said).not.toMatch(/LE\W*AK/);
      }
    },
  );

  test.each(["two  words", " leading", "pä§ß€", "#:{}'\"\\"])("the token %j is kept", async (token) => {
    using home = new Home(github, tokens({ github: token }));
    expect((await home.serve()).outcome.github).toEqual([token]);
  });

  test("a broken file is warned of once, and fails only what needs it", async () => {
    const entries = [
      server("a", "token_ref: a"),
      server("b", "token_ref: b"),
      server("c", "token_ref: c"),
      server("d"),
    ];
    using home = new Home(servers(...entries), BROKEN);
    const { outcome, warnings, said } = await home.serve({ HUSHPORT_MCP_TOKEN_A: "1", HUSHPORT_MCP_TOKEN_B: "2" });
    expect(outcome).toEqual({ a: ["1"], b: ["2"], c: "broken-source", d: [] });
    expect(warnings.filter((warning) => warning.includes("auth.yaml"))).toHaveLength(1);
    expect(said).not.toContain("LEAK");
  });

  test.each([
    ["https://mcp.example", "", ["t"]],
    ["http://127.0.0.1:1", "", ["t"]],
    ["http://localhost:1", "", ["t"]],
    ["http://[::1]:1", "", ["t"]],
    ["http://mcp.example", "", "insecure-url"],
    ["http://localhost.example", "", "insecure-url"],
    ["http://127.0.0.1.example", "      allow_http: false\n", "insecure-url"],
    ["http://mcp.example", "      allow_http: true\n", ["t"]],
  ])("a token for %s with %j gives %j", async (url, extra, expected) => {
    using home = new Home(servers(server("a", "token_ref: a", url) + extra), tokens({ a: "t" }));
    expect((await home.serve()).outcome.a).toEqual(expected);
  });
});

test("token_refs keeps its order, and one that does not resolve fails the connector", async () => {
  const entries = Object.entries({ all: "[b, a]", missing: "[a, c]", invalid: "[c, A]" });
  using home = new Home(servers(...entries.map(([name, refs]) => server(name, `token_refs: ${refs}`))));
  home.write("auth.yaml", tokens({ a: "file" }));
  const { outcome, connectors } = await home.serve({ HUSHPORT_MCP_TOKEN_B: "variable" });
  expect(outcome).toEqual({ all: ["variable", "file"], missing: "secret-unavailable", invalid: "invalid-reference" });
  expect(connectors[1].managed.tokens).toEqual([]);
});

describe("token_env", () => {
  const deprecations = (warnings) => warnings.filter((warning) => warning.includes("deprecated"));

  test("reads that variable and no file, and warns for each server even when the lookup fails", async () => {
    const entries = [server("a", "token_env: HUSHPORT_A"), server("b", "token_env: HUSHPORT_OLD")];
    using home = new Home(servers(...entries), BROKEN);
    const { outcome, warnings, said } = await home.serve({ HUSHPORT_A: "t", HUSHPORT_MCP_TOKEN_B: "other" });
    expect(outcome).toEqual({ a: ["t"], b: "secret-unavailable" });
    expect(deprecations(warnings)).toEqual([expect.stringContaining(" a:"), expect.stringContaining(" b:")]);
    expect(said).not.toContain("auth.yaml");
  });

  test.each(["PATH", "hushport_a", "HUSHPORT_", '"HUSHPORT_A "', "HUSHPORT_*"])("%s is invalid", async (name) => {
    using home = new Home(servers(server("a", `token_env: ${name}`)));
    const { outcome, warnings } = await home.serve({ PATH: "t", HUSHPORT_A: "t", hushport_a: "t", HUSHPORT_: "t" });
    expect(outcome.a).toBe("invalid-reference");
    expect(deprecations(warnings)).toEqual([]);
  });

  test("left under an OAuth entry is not used, and not called deprecated", async () => {
    using home = new Home(servers(server("a", "token_env: HUSHPORT_A").replace("mode: static_bearer", "mode: oauth")));
    const { outcome, warnings } = await home.serve({ HUSHPORT_A: "t" });
    expect(outcome.a).toEqual([]);
    expect(warnings).toEqual(["Connector a: static_bearer is ignored, as its mode is oauth."]);
  });
});
