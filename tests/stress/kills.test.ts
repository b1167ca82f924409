import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse as parseYaml } from "yaml";
import { startOAuthServer } from "../regression/fixtures/oauth-server.mjs";
import { giveCursor } from "../regression/moving/support.ts";
import { signIn } from "../regression/sign-in/support.ts";
import { Hushport, until } from "../regression/support/hushport.ts";
import { isAlive, post, rpc, unruly } from "../regression/support/servers.ts";
import { killAtChange, temporaryFiles, temporaryFilesHolding, unreadableFiles } from "./support/kills.ts";
import { dice, inTime, report, sized, TIME_LIMIT_MS, times } from "./support/plan.ts";
import { SECRET } from "./support/rig.ts";

setDefaultTimeout(TIME_LIMIT_MS);

const ROUNDS = sized(2, 40);
const stored = (hushport, name) => JSON.parse(readFileSync(join(hushport.home, name), "utf8"));
const call = (hushport, token, name) => post(`${hushport.url}/mcp`, token, rpc("tools/call", { name }));

/** Each round ends in a kill, and gives the checks of its own to make after the next start. */
async function killRounds(name: string, hushport: Hushport, round, served?) {
  const { below } = dice(name);
  let caughtWriting = 0;
  served ??= await hushport.serve();
  for (let at = 0; at < ROUNDS; at++) {
    const check = await inTime(round({ at, below, served }), `${name}, round ${at}`, 60_000);
    await served.exited;
    if (temporaryFiles(hushport).length > 0) caughtWriting++;
    expect(unreadableFiles(hushport)).toEqual([]);
    served = await hushport.serve();
    await check();
    const isClean = () => temporaryFilesHolding(hushport, SECRET).length === 0;
    await until(isClean, "a clean home", 5000).catch(() => expect(temporaryFilesHolding(hushport, SECRET)).toEqual([]));
  }
  report(`${name}: ${ROUNDS} kills, after ${caughtWriting} of which a temporary file lay there`);
}

const allEnded = (pids: number[]) => until(() => !pids.some(isAlive), "the killed runtime's servers to end");

describe.skipIf(process.platform === "win32")("kill -9", () => {
  test("during saves and removals, while servers start", async () => {
    await using hushport = new Hushport();
    const server = unruly(hushport, "it", ["stubborn"]);
    const acknowledged = new Map<string, string | undefined>();
    await killRounds("saves", hushport, async ({ at, below, served }) => {
      await hushport.save(server.connector);
      const token = await hushport.agentToken(`agent-${at}`);
      await call(hushport, token, "it__echo");
      killAtChange(served.child, [hushport.home], /connectors|agents/, 1 + below(40));
      const change = async (id: string, turn: number) => {
        const KEY = acknowledged.get(id) && below(4) === 0 ? undefined : `${SECRET}-${at}-${turn}`;
        acknowledged.delete(id);
        if (KEY) await hushport.save({ id, transport: "stdio", command: "none", env: { KEY } });
        else expect((await hushport.api("DELETE", `connectors?id=${id}`)).status).toBe(200);
        acknowledged.set(id, KEY);
      };
      const writer = async (lane: number) => {
        for (let turn = 0; turn < 100; turn++) await change(`c${lane}-${below(10)}`, turn);
      };
      const starter = async () => call(hushport, await hushport.agentToken(`other-${at}`), "it__echo");
      await Promise.allSettled([...times(4, writer), starter()]);
      return async () => {
        const keys = new Map(stored(hushport, "connectors.json").connectors.map(({ id, env }) => [id, env.KEY]));
        expect([...acknowledged.keys()].map((id) => [id, keys.get(id)])).toEqual([...acknowledged]);
        expect((await post(`${hushport.url}/mcp`, token, rpc("ping"))).status).toBe(200);
        await allEnded(server.starts().slice(-4));
      };
    });
  });

  test("during token rotation", async () => {
    // An answer that a kill cuts off is lost to any client, so this issuer takes a spent token again.
    await using server = await startOAuthServer({ issuer: { expiresIn: 0.001, allowReuse: true } });
    await using hushport = new Hushport();
    const first = await hushport.serve();
    await hushport.save({ id: "docs", transport: "http", url: server.url });
    await signIn(hushport, "docs");
    const token = await hushport.agentToken();
    const guarded = async () => (await call(hushport, token, "docs__guarded")).body.result.content[0].text;
    expect(await guarded()).toBe("for members");
    const round = async ({ below, served }) => {
      killAtChange(served.child, [hushport.home], /credentials/, 1 + below(12));
      for (let turn = 0; turn < 100 && (await guarded().catch(() => undefined)); turn++);
      return async () => {
        const { secrets } = server.issuer;
        const used = server.requests.findLast((request) => request.token).token;
        const kept = stored(hushport, "credentials.json").grants[0].tokens.access;
        expect(secrets.indexOf(kept)).toBeGreaterThanOrEqual(secrets.indexOf(used));
        expect(temporaryFilesHolding(hushport, "refresh-")).toEqual([]);
        expect(await guarded()).toBe("for members");
      };
    };
    await killRounds("rotation", hushport, round, first);
  });

  test("during a migration", async () => {
    await using hushport = new Hushport();
    await killRounds("migration", hushport, async ({ at, below, served }) => {
      served.child.kill("SIGKILL");
      await served.exited;
      const old = (n) => ({ id: `c${n}`, transport: "stdio", command: "none", env: { KEY: `${SECRET}-${at}-${n}` } });
      const connectors = times(1 + below(300), old);
      writeFileSync(join(hushport.home, "connectors.json"), JSON.stringify({ connectors }));
      const migrating = hushport.start(["serve"]);
      killAtChange(migrating.child, [hushport.home], /connectors.*tmp/, 1 + below(2));
      await migrating.exited;
      expect(stored(hushport, "connectors.json")).toMatchObject({ connectors });
      return () => expect(stored(hushport, "connectors.json")).toMatchObject({ version: 1, connectors });
    });
  });

  test("during secret set", async () => {
    await using hushport = new Hushport();
    const acknowledged = {};
    await killRounds("secret set", hushport, async ({ at, below, served }) => {
      const token = `${SECRET}-${at}`;
      expect(await hushport.run(["secret", "set", `kept_${at}`], { input: token })).toMatchObject({ code: 0 });
      acknowledged[`kept_${at}`] = { token };
      const setting = hushport.start(["secret", "set", "cut"]);
      killAtChange(setting.child, [hushport.home], /auth\.yaml/, 1 + below(3));
      setting.child.stdin.end(token);
      if ((await setting.exited) === 0) acknowledged.cut = { token };
      else delete acknowledged.cut;
      served.child.kill("SIGKILL");
      return () =>
        expect(parseYaml(readFileSync(join(hushport.home, "auth.yaml"), "utf8")).mcp).toMatchObject(acknowledged);
    });
  });

  test("during setup", async () => {
    await using hushport = new Hushport();
    const server = unruly(hushport, "moved");
    const { command, args, env } = server.connector;
    const cursor = giveCursor(hushport, { moved: { command, args, env: { ...env, API_KEY: SECRET } } });
    const places = [hushport.home, join(hushport.home, "backups/cursor"), dirname(cursor.file)];
    await killRounds("setup", hushport, async ({ at, below, served }) => {
      killAtChange(served.child, [places[(at + 1) % places.length]], /\.tmp$/, 1 + below(2));
      const { code } = await hushport.run(["setup", "cursor", "--move"]);
      served.child.kill("SIGKILL");
      return async () => {
        const isMoved = cursor.text() !== cursor.original;
        expect(isMoved || code !== 0).toBe(true);
        if (isMoved) expect(cursor.entries().moved.args).toContain("--connector");
        if (isMoved) expect(stored(hushport, "connectors.json").connectors[0].env.API_KEY).toBe(SECRET);
        await allEnded(server.starts().slice(-2));
        expect(temporaryFilesHolding(hushport, SECRET)).toEqual([]);
        await hushport.run(["setup", "cursor", "--undo"]);
        expect(cursor.text()).toBe(cursor.original);
      };
    });
  });
});
