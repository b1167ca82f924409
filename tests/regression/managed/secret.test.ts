import { expect, test } from "bun:test";
import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Hushport } from "../support/hushport.ts";
import { filesHolding, succeeds, tokens, write } from "./support.ts";

const isPosix = process.platform !== "win32";

test("set, list and remove edit the default file, print no value and start nothing", async () => {
  await using hushport = new Hushport();
  const file = join(hushport.home, "auth.yaml");
  const said = [await succeeds(hushport, ["secret", "list"])];
  said.push(await succeeds(hushport, ["secret", "set", "a"], { input: "hush one\n" }));
  said.push(await succeeds(hushport, ["secret", "set", "b", "--json"], { input: "hush two\r\n" }));
  expect(readFileSync(file, "utf8")).toBe(tokens({ a: "hush one", b: "hush two" }));
  if (isPosix) expect([file, hushport.home].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
  said.push(await succeeds(hushport, ["secret", "list"]));
  expect(await hushport.json(["secret", "list"], { env: { HUSHPORT_MCP_TOKEN_B: "hush three" } })).toEqual({
    file,
    secrets: [{ ref: "a" }, { ref: "b", overriddenBy: "HUSHPORT_MCP_TOKEN_B" }],
  });
  said.push(await succeeds(hushport, ["secret", "remove", "a"]));
  expect(readFileSync(file, "utf8")).toBe(tokens({ b: "hush two" }));
  expect(said.join()).not.toMatch(/hush |hushport restart/);
  expect([filesHolding(hushport, "hush "), hushport.runtime]).toEqual([[file], undefined]);
});

test("it edits the file that settings.yaml names, and removing the last token keeps the rest", async () => {
  await using hushport = new Hushport();
  write(hushport, "settings.yaml", "credential_store:\n  api_key:\n    file: named.yaml\n");
  const others = "# Mine.\nproviders:\n  openai:\n    api_key: theirs\n";
  const file = write(hushport, "named.yaml", others);
  await succeeds(hushport, ["secret", "set", "a"], { input: "t" });
  expect(readFileSync(file, "utf8")).toBe(others + tokens({ a: "t" }));
  await succeeds(hushport, ["secret", "remove", "a"]);
  expect(readFileSync(file, "utf8")).toStartWith(others);
  expect(existsSync(join(hushport.home, "auth.yaml"))).toBe(false);
});

test.each([
  [["set", "a", "LEAK"], "", 2],
  [["set", "a=LEAK"], "", 2],
  [["set", "a", "--value=LEAK"], "", 2],
  [["set", "LEAK"], "t", 1],
  [["set", "a"], "", 1],
  [["set", "a"], "LEAK\n\n", 1],
  [["set", "a"], "LEAK \n", 1],
  [["remove", "absent"], "", 1],
])("secret %j with the input %j exits %d and changes nothing", async (args, input, code) => {
  await using hushport = new Hushport();
  const file = write(hushport, "auth.yaml", tokens({ a: "kept" }));
  const ran = await hushport.run(["secret", ...args], { input });
  expect(ran.code).toBe(code);
  expect(ran.stdout + ran.stderr).not.toContain("LEAK");
  expect(readFileSync(file, "utf8")).toBe(tokens({ a: "kept" }));
});

test("a broken file is left untouched", async () => {
  await using hushport = new Hushport();
  const file = write(hushport, "auth.yaml", "mcp: [LEAK");
  const ran = await hushport.run(["secret", "set", "a", "--json"], { input: "t" });
  expect([ran.code, JSON.parse(ran.stdout).error.code]).toEqual([1, "broken-source"]);
  expect(readFileSync(file, "utf8")).toBe("mcp: [LEAK");
});

test.if(isPosix)("a symlink stays a symlink, and its target keeps its mode", async () => {
  await using hushport = new Hushport();
  const target = write(hushport, "dotfile.yaml", tokens({ a: "old" }));
  chmodSync(target, 0o400);
  symlinkSync(target, join(hushport.home, "auth.yaml"));
  await succeeds(hushport, ["secret", "set", "a"], { input: "new" });
  expect(lstatSync(join(hushport.home, "auth.yaml")).isSymbolicLink()).toBe(true);
  expect([readFileSync(target, "utf8"), statSync(target).mode & 0o777]).toEqual([tokens({ a: "new" }), 0o400]);
});

test("ten at once lose none", async () => {
  await using hushport = new Hushport();
  const refs = Array.from({ length: 10 }, (_, index) => `ref_${index}`);
  await Promise.all(refs.map((ref) => succeeds(hushport, ["secret", "set", ref], { input: ref })));
  expect((await hushport.json(["secret", "list"])).secrets.map(({ ref }) => ref).sort()).toEqual(refs);
});
