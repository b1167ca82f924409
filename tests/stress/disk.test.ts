import { describe, expect, setDefaultTimeout, test } from "bun:test";
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startOAuthServer } from "../regression/fixtures/oauth-server.mjs";
import { giveCursor } from "../regression/moving/support.ts";
import { signIn } from "../regression/sign-in/support.ts";
import { overBridge } from "../regression/support/clients.ts";
import { Hushport, until } from "../regression/support/hushport.ts";
import { callText, isAlive, unruly } from "../regression/support/servers.ts";
import { temporaryFiles } from "./support/kills.ts";
import { TIME_LIMIT_MS } from "./support/plan.ts";
import { isLinux, SECRET, startRig, stdioPuppet } from "./support/rig.ts";

setDefaultTimeout(TIME_LIMIT_MS);

const succeeds = (...command: string[]) => Bun.spawnSync(command).success;
const mount = (folder: string) => succeeds("mount", "-t", "tmpfs", "-o", "size=2m,mode=700", "tmpfs", folder);
const unmount = (folder: string) => succeeds("umount", "--lazy", folder);

function mayMount() {
  const folder = mkdtempSync(join(tmpdir(), "hushport-mount-"));
  const worked = isLinux && process.getuid() === 0 && mount(folder) && unmount(folder);
  rmdirSync(folder);
  return worked;
}

function setFolderModes(home: string, mode: number) {
  const paths = [home, ...readdirSync(home, { recursive: true }).map((name) => join(home, name))];
  for (const path of paths) if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) chmodSync(path, mode);
}

const canMount = mayMount();
const faults = {
  "a full disk (needs the right to mount a tmpfs)": {
    isPossible: canMount,
    code: "ENOSPC",
    begin: (home) => expect(() => writeFileSync(join(home, "ballast"), Buffer.alloc(4e6))).toThrow("ENOSPC"),
    end: (home) => rmSync(join(home, "ballast"), { force: true }),
  },
  "a read-only disk (needs the right to mount a tmpfs)": {
    isPossible: canMount,
    code: "EROFS",
    begin: (home) => until(() => succeeds("mount", "-o", "remount,ro", home), "the remount"),
    end: (home) => succeeds("mount", "-o", "remount,rw", home),
  },
  "a home without write permission (needs a user other than root)": {
    isPossible: process.getuid?.() > 0,
    code: "EACCES",
    begin: (home) => setFolderModes(home, 0o500),
    end: (home) => setFolderModes(home, 0o700),
  },
};

for (const [name, fault] of Object.entries(faults)) {
  async function stricken(prepare, habits: string[] = []) {
    await using cleanUp = new AsyncDisposableStack();
    const hushport = cleanUp.use(new Hushport());
    mkdirSync(hushport.home);
    if (canMount) mount(hushport.home);
    cleanUp.defer(async () => {
      fault.end(hushport.home);
      await hushport.run(["stop"]);
      if (canMount) unmount(hushport.home);
    });
    const server = unruly(hushport, "it", habits);
    const rig = await startRig([server.connector, stdioPuppet("unstarted")], hushport);
    await prepare(rig);
    await rig.api("POST", "connectors/test", { id: "it" });
    await fault.begin(hushport.home);
    return Object.assign(cleanUp.move(), { rig, server });
  }

  describe.skipIf(!fault.isPossible)(name, () => {
    test("each write names the cause, the old data stays whole, and calls go on", async () => {
      await using all = await stricken((rig) => rig.run(["secret", "set", "old"], { input: SECRET }));
      const { rig } = all;
      const cursor = giveCursor(rig, {});
      const files = () =>
        ["connectors.json", "agents.json", "auth.yaml"].map((file) => readFileSync(join(rig.home, file), "utf8"));
      const before = files();
      const commands = [
        "add new --env KEY -- none",
        "remove it",
        "disable it",
        "agent add new",
        "secret set new",
        "setup cursor",
      ];
      for (const command of commands) {
        const { code, stderr } = await rig.run(command.split(" "), { input: SECRET });
        expect([command, code, stderr]).toEqual([command, 1, expect.stringContaining(fault.code)]);
        expect(stderr).not.toContain(SECRET);
      }
      expect([files(), cursor.text(), temporaryFiles(rig)]).toEqual([before, cursor.original, []]);
      expect(await rig.call("it__echo", { text: "running" })).toBe("running");
      expect(await rig.call("unstarted__echo", { text: "started" })).toBe("started");
      await using bridged = await overBridge(rig, ["--agent", "tester"]);
      expect(await callText(bridged, "it__echo", { text: "bridged" })).toBe("bridged");
      for (const path of ["activity", "logs", "connectors"]) expect((await rig.api("GET", path)).status).toBe(200);

      fault.end(rig.home);
      await rig.save(stdioPuppet("new"));
      expect([files()[0], rig.faults()]).toEqual([expect.stringContaining('"new"'), []]);
    });

    test("calls go on when a token has to be refreshed, and the new one is stored later", async () => {
      await using docs = await startOAuthServer();
      await using all = await stricken(async (rig) => {
        await rig.save({ id: "docs", transport: "http", url: docs.url });
        await signIn(rig, "docs");
      });
      docs.issuer.expireAccessTokens();
      expect(await all.rig.call("docs__guarded")).toBe("for members");
      fault.end(all.rig.home);
      await all.rig.run(["restart"]);
      expect(await all.rig.call("docs__guarded")).toBe("for members");
    });

    test("a restart keeps serving, a stop ends the servers, and a start names the cause", async () => {
      await using all = await stricken(() => {}, ["stubborn"]);
      const { rig, server } = all;
      expect(await rig.run(["restart"])).toMatchObject({ code: 0 });
      expect(await rig.call("it__echo", { text: "again" })).toBe("again");
      expect(await rig.run(["stop"])).toMatchObject({ code: 0 });
      await until(() => !server.starts().some(isAlive), "the servers to end");
      await fault.begin(rig.home);
      expect(await rig.run(["list"])).toMatchObject({ code: 1, stderr: expect.stringContaining(fault.code) });
    });
  });
}
