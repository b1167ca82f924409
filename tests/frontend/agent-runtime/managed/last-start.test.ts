import { expect, test } from "bun:test";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { failureOf, github, Home, tokens } from "./support.ts";

const variable = { HUSHPORT_MCP_TOKEN_GITHUB: "from-variable" };
const docs = { mcpServers: ["docs=https://docs.example/mcp?lang=en"] };

test.each(["background", "restart"])("a %s start reuses the last serve's file and servers", async (kind) => {
  using home = new Home(github, tokens({ github: "default" }));
  await home.serve({}, { ...docs, apiKeyFile: home.write("flag.yaml", tokens({ github: "flag" })) });
  expect((await home.start(kind)).outcome).toEqual({ github: ["flag"], docs: [] });
  await home.serve();
  expect((await home.start(kind)).outcome).toEqual({ github: ["default"] });
});

test.each([
  ["serve", "restart"],
  ["background", "serve"],
])("a variable that won at a %s start is missed until a %s", async (first, explicit) => {
  using home = new Home(github, tokens({ github: "file" }));
  await home.start(first, variable, { mcpServers: [] });
  for (const _again of [1, 2]) {
    const { outcome, said } = await home.start("background");
    expect(outcome.github).toBe("secret-unavailable");
    expect(said).toContain("HUSHPORT_MCP_TOKEN_GITHUB supplied this token last time");
  }
  expect((await home.start("background", variable)).outcome.github).toEqual(["from-variable"]);
  expect((await home.start("background")).outcome.github).toBe("secret-unavailable");
  expect((await home.start(explicit, {}, { mcpServers: [] })).outcome.github).toEqual(["file"]);
  expect((await home.start("background")).outcome.github).toEqual(["file"]);
});

test.each([undefined, ""])("a flag's server does not turn anonymous when its variable becomes %j", async (value) => {
  using home = new Home();
  await home.serve({ MCP_DOCS_TOKEN: "t" }, docs);
  expect((await home.start("background", { MCP_DOCS_TOKEN: value })).outcome.docs).toBe("secret-unavailable");
});

test("a background start does not bring in a variable that serve did without", async () => {
  using home = new Home(github, tokens({ github: "file" }));
  await home.serve({}, docs);
  const variables = { ...variable, MCP_DOCS_TOKEN: "t" };
  expect((await home.start("background", variables)).outcome).toEqual({ github: ["file"], docs: [] });
  expect((await home.start("restart", variables)).outcome).toEqual({ github: ["from-variable"], docs: ["t"] });
});

test("a background start reads the last serve's config folder, whatever its own XDG_CONFIG_HOME", async () => {
  using home = new Home();
  home.write("dotfiles/hushport/settings.yaml", github);
  home.write("dotfiles/hushport/auth.yaml", tokens({ github: "file" }));
  const user = { HUSHPORT_HOME: undefined, HOME: home.path, USERPROFILE: home.path };
  await home.serve({ ...user, XDG_CONFIG_HOME: join(home.path, "dotfiles") });
  expect((await home.start("background", user)).outcome).toEqual({ github: ["file"] });
});

test("the record is owner-only and holds no token, not even one in a flag's URL", async () => {
  using home = new Home(github);
  const flags = { mcpServers: ["docs=https://docs.example/mcp?api_key=from-url"] };
  expect((await home.serve({ ...variable, MCP_DOCS_TOKEN: "from-flag" }, flags)).outcome.docs).toEqual(["from-flag"]);
  expect(home.read("last-start.json")).not.toContain("from-");
  if (process.platform !== "win32") expect(statSync(join(home.path, "last-start.json")).mode & 0o777).toBe(0o600);
  const { outcome, said } = await home.start("background", { ...variable, MCP_DOCS_TOKEN: "from-flag" });
  expect(outcome.docs).toBe("secret-unavailable");
  expect(said).toContain("not recorded");
});

test("with nothing managed, nothing is recorded", async () => {
  using home = new Home();
  await home.serve();
  expect(existsSync(join(home.path, "last-start.json"))).toBe(false);
});

test("a damaged record stops a background start, and serve replaces it", async () => {
  using home = new Home(github, tokens({ github: "file" }));
  home.write("last-start.json", "{");
  expect((await failureOf(home.start("background"))).code).toBe("damaged-file");
  await home.serve();
  expect((await home.start("background")).outcome.github).toEqual(["file"]);
});
