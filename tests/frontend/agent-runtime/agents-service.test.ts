import { expect, test } from "bun:test";
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AgentsService } from "@hushport/agent-runtime/agents/agents-service";
import * as Redacted from "effect/Redacted";
import { serviceHome } from "../support/services.ts";

const open = ({ paths, events }, managed = []) => AgentsService.open(paths, events, managed);
const codeOf = (attempt: Promise<unknown>) => attempt.catch((error) => error.code);

test("tokens, patterns, identity and the last time seen outlast a restart", async () => {
  using home = serviceHome();
  const agents = await open(home);
  const token = await agents.add({ name: "constructor", allow: ["a", "a"] });
  agents.seen("constructor");
  await agents.close();
  const reopened = await open(home);
  expect(reopened.authenticate(token)).toEqual(agents.authenticate(token));
  expect(reopened.list()).toEqual([
    { name: "constructor", allow: ["a"], search: false, source: "user", revoked: false, lastSeen: expect.any(String) },
  ]);
  const path = join(home.data, "agents.json");
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(reopened.authenticate(JSON.parse(readFileSync(path, "utf8")).agents[0].tokenHash)).toBeUndefined();
});

test("a bridge's agent is made once, has no token, and stays revoked until a person lets it in", async () => {
  using home = serviceHome();
  const agents = await open(home);
  const heard = [];
  home.events.on("agent", (name) => heard.push(name));
  const admitted = await Promise.all([1, 2, 3].map(() => agents.admit("editor")));
  expect(new Set(admitted).size).toBe(1);
  expect(heard).toEqual(["editor"]);
  expect(agents.authenticate("")).toBeUndefined();
  expect(await codeOf(agents.admit("../x"))).toBe("invalid-input");

  await agents.change({ name: "editor", allow: [] });
  await agents.revoke("editor");
  expect(await codeOf((await open(home)).admit("editor"))).toBe("forbidden");
  expect(await codeOf(agents.change({ name: "editor", allow: null }))).toBe("conflict");
  await agents.enrol("editor");
  expect(agents.find("editor").allow).toEqual([]);
  expect(agents.find("editor").identity).not.toBe(admitted[0].identity);
});

test("a new token replaces the old, and lifting a revocation brings none back", async () => {
  using home = serviceHome();
  const agents = await open(home);
  const first = await agents.add({ name: "ci", allow: ["a"] });
  const second = await agents.issueToken("ci");
  expect(agents.authenticate(first)).toBeUndefined();
  expect(agents.authenticate(second).allow).toEqual(["a"]);
  await agents.revoke("ci");
  await agents.enrol("ci");
  expect(agents.authenticate(second)).toBeUndefined();
});

test("of many adds at once, one for each name wins and none is lost", async () => {
  using home = serviceHome();
  const agents = await open(home);
  const tokens = await Promise.all(Array.from({ length: 20 }, (_, n) => codeOf(agents.add({ name: `a${n % 10}` }))));
  expect(tokens.filter((token) => token === "exists")).toHaveLength(10);
  const reopened = await open(home);
  expect(tokens.filter((token) => reopened.authenticate(token))).toHaveLength(10);
});

test("a managed agent is read-only, takes a stored one's place, and is never written", async () => {
  using home = serviceHome();
  const stored = await (await open(home)).add({ name: "reviewer" });
  const managed = [{ name: "reviewer", token: Redacted.make("made-up-token"), allow: ["github"] }];
  const agents = await open(home, managed);
  expect(agents.authenticate(stored)).toBeUndefined();
  expect(await agents.admit("reviewer")).toBe(agents.authenticate("made-up-token"));
  expect(agents.list()).toMatchObject([{ source: "settings", allow: ["github"] }]);
  const name = "reviewer";
  const changes = [
    agents.add({ name }),
    agents.change({ name, allow: null }),
    agents.revoke(name),
    agents.issueToken(name),
  ];
  expect(await Promise.all(changes.map(codeOf))).toEqual(Array(4).fill("managed"));
  await agents.add({ name: "other" });
  expect(readFileSync(join(home.data, "agents.json"), "utf8")).not.toContain("github");
  expect((await open(home, managed)).find(name).identity).toBe(agents.find(name).identity);
  expect((await open(home)).authenticate(stored).name).toBe(name);
});

test("a change that cannot be written is reported and changes nothing; a damaged file stops the start", async () => {
  using home = serviceHome();
  const path = join(home.data, "agents.json");
  const agents = await open(home);
  const token = await agents.add({ name: "ci", allow: [] });
  rmSync(path);
  mkdirSync(path);
  expect(await codeOf(agents.change({ name: "ci", allow: null }))).toBe("write-failed");
  expect(agents.authenticate(token).allow).toEqual([]);
  rmSync(path, { recursive: true });
  writeFileSync(path, '{"version": 1, "agents": [');
  expect(await codeOf(open(home))).toBe("damaged-file");
});
