import { describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { modeProblem } from "@hushport/agent-runtime/managed/auth-file";
import { github, Home, server, servers, tokens } from "./support.ts";

const naming = (file: string) => `credential_store:\n  api_key:\n    file: ${file}\n${github}`;
const isPosix = process.platform !== "win32";

test("the flag's file comes first, then the one in settings, then the default", async () => {
  using home = new Home(naming("keys/named.yaml"), tokens({ github: "default" }));
  home.write("keys/named.yaml", tokens({ github: "named" }));
  const apiKeyFile = home.write("flag.yaml", tokens({ github: "flag" }));
  expect((await home.serve({}, { apiKeyFile })).outcome.github).toEqual(["flag"]);
  expect((await home.serve()).outcome.github).toEqual(["named"]);
  home.write("settings.yaml", github);
  expect((await home.serve()).outcome.github).toEqual(["default"]);
});

test("a named file that is missing is broken, with no fallback", async () => {
  using home = new Home(naming("missing.yaml"), tokens({ github: "default" }));
  expect((await home.serve()).outcome.github).toBe("broken-source");
  home.write("settings.yaml", github);
  expect((await home.serve({}, { apiKeyFile: join(home.path, "missing") })).outcome.github).toBe("broken-source");
});

test.each([undefined, "", "# none\n", "mcp:\n", "mcp: {}\n", "mcp:\n  github:\n    token:\n"])(
  "the file %j holds nothing",
  async (auth) => {
    using home = new Home(github, auth);
    expect((await home.serve()).outcome.github).toBe("secret-unavailable");
  },
);

test.each([
  ["an unknown section", "LEAK: 1\n", "line 4"],
  ["an unknown field of another entry", "  other:\n    token: a\n    LEAK: b\n", "line 6"],
  ["an entry that is bare text", "  other: LEAK\n", "line 4"],
  ["a key that is no reference", "  LEAK:\n    token: a\n", "line 4"],
  ["a duplicate", "  github:\n    token: LEAK\n", "line 4"],
  ["a duplicate that is spelled differently", '  "github":\n    token: LEAK\n', "line 4"],
  ["a token that is a list", "  other:\n    token: [LEAK]\n", "quotes"],
  ["a token that is a boolean", "  other:\n    token: true\n", "quotes"],
  ["a token read as an alias", "  other:\n    token: *LEAK\n", "quotes"],
  ["a token read as a tag", "  other:\n    token: !LEAK\n", "quotes"],
  ["a misshapen provider", "providers:\n  openai: LEAK\n", "line 5"],
  ["an unknown field of a provider", "providers:\n  openai: {api_key: a, LEAK: b}\n", "line 5"],
  ["too much text", `# ${"LEAK".repeat(64 * 1024)}`, "256 KiB"],
])("%s breaks the whole file", async (_name, addition, named) => {
  using home = new Home(github, tokens({ github: "LEAK" }) + addition);
  const { outcome, said } = await home.serve();
  expect(outcome.github).toBe("broken-source");
  expect(said).toContain(named);
  expect(said).not.toContain("LEAK");
});

test("a folder is not a token file", async () => {
  using home = new Home(github);
  mkdirSync(join(home.path, "auth.yaml"));
  expect((await home.serve()).outcome.github).toBe("broken-source");
});

test.each(["007", "1e3", "0x1F", "0o17", "1.50", "+1", ".inf", "12345678901234567890123", "2026-01-01"])(
  "the unquoted token %s keeps its spelling",
  async (token) => {
    using home = new Home(github, `mcp:\n  github:\n    token: ${token}\n`);
    expect((await home.serve()).outcome.github).toEqual([token]);
  },
);

describe("mode", () => {
  test.each([
    [0o600, 1000, true],
    [0o400, 1000, true],
    [0o440, 0, true],
    [0o640, 0, true],
    [0o640, 1000, false],
    [0o660, 0, false],
    [0o650, 0, false],
    [0o604, 0, false],
    [0o602, 1000, false],
    [0o601, 1000, false],
  ])("%d owned by %d is accepted: %p", (mode, uid, isAccepted) => {
    expect(modeProblem({ mode, uid }, "linux") === undefined).toBe(isAccepted);
    expect(modeProblem({ mode, uid }, "win32")).toBeUndefined();
  });

  test.if(isPosix)("a file that others can read is broken", async () => {
    using home = new Home(github);
    home.write("auth.yaml", tokens({ github: "t" }), 0o644);
    const { outcome, said } = await home.serve();
    expect(outcome.github).toBe("broken-source");
    expect(said).toContain("chmod 600");
  });

  test.if(isPosix)("a Kubernetes Secret works behind its symlinks", async () => {
    using home = new Home(naming("mount/auth.yaml"));
    home.write("mount/..2027_01_01/auth.yaml", tokens({ github: "t" }), process.getuid() === 0 ? 0o440 : 0o400);
    symlinkSync("..2027_01_01", join(home.path, "mount/..data"));
    symlinkSync("..data/auth.yaml", join(home.path, "mount/auth.yaml"));
    chmodSync(join(home.path, "mount"), 0o1777);
    expect((await home.serve()).outcome.github).toEqual(["t"]);
  });
});

test("with no reference in use, the file is not looked at", async () => {
  using home = new Home(servers(server("open"), server("github", "token_ref: github")), "mcp: [");
  const { warnings } = await home.serve({}, { mcpServers: ["github=https://mcp.example"] });
  expect(warnings).toEqual([]);
  expect((await home.serve()).said).toContain("auth.yaml");
});

test("a start deletes the draft that a killed writer left beside a named file", async () => {
  using home = new Home(naming("keys/named.yaml"));
  const { pid } = spawnSync(process.execPath, ["--version"]);
  const draft = home.write(`keys/.named.yaml.hushport-${pid}-0.tmp`, tokens({ github: "t" }));
  await home.serve();
  expect(existsSync(draft)).toBe(false);
});
