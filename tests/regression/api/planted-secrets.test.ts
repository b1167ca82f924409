import { expect, test } from "bun:test";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { MASK } from "@hushport/agent-runtime/connector-contract";
import { fixture, Hushport, node } from "../support/hushport.ts";

const planted = (place: number) => `planted${place}x7Qz9Kw2Vb4`;

/** Answers every request with all that it was sent. */
async function mirror(status: number) {
  const requests = [];
  const server = createServer(({ url, headers }, response) => {
    requests.push({ url, headers });
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ url, headers }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, requests, [Symbol.dispose]: () => server.close().closeAllConnections() };
}

async function editAndRestart(hushport: Hushport, id: string) {
  for (const edit of [{ name: "Renamed" }, { enabled: false }, { enabled: true }]) {
    await hushport.save({ ...(await hushport.view(id)), ...edit });
  }
  await hushport.run(["stop"]);
  return hushport.serve();
}

async function expectNoLeak(hushport: Hushport, id: string, output: object) {
  const commands = [
    ["list"],
    ["test", id],
    ["tools"],
    ["call", `${id}.none`],
    ["logs"],
    ["status"],
    ["activity"],
    ["doctor"],
  ];
  const seen: unknown[] = [output];
  for (const command of commands) seen.push(await hushport.run(command));
  seen.push(await hushport.api("POST", "connectors/test", { id }));
  for (const path of ["connectors", `connectors/catalogue?id=${id}`, "logs"])
    seen.push(await hushport.api("GET", path));
  seen.push(await (await fetch(hushport.url)).text());
  await hushport.run(["stop"]);
  for (const entry of readdirSync(hushport.home, { recursive: true, withFileTypes: true })) {
    if (entry.isFile() && entry.name !== "connectors.json")
      seen.push(readFileSync(join(entry.parentPath, entry.name), "utf8"));
  }
  for (const text of seen) expect(JSON.stringify(text)).not.toContain("planted");
  expect(readFileSync(join(hushport.home, "connectors.json"), "utf8")).not.toContain(MASK);
}

test("a process gets its secrets byte for byte after a rename, a toggle and a restart, and nothing shows them", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  const RECORD = join(hushport.userHome, "record.json");
  const env = { KEY: planted(1), SESSION: `${planted(2)} "é" $& \${KEY}\n`, CREDENTIAL: planted(3), FOO: planted(4) };
  const argv = ["--token", planted(5), `postgres://app:${planted(6)}@db.example/app`, `--mode=${planted(7)}`];
  const args = [fixture("talkative-server.mjs"), ...argv, "${FOO}", "${OTHER}"];
  await hushport.save({ id: "talk", transport: "stdio", command: node, args, env: { ...env, RECORD } });
  const { output } = await editAndRestart(hushport, "talk");
  expect((await hushport.run(["call", "talk.record"])).code).toBe(0);
  expect(JSON.parse(readFileSync(RECORD, "utf8"))).toMatchObject({ env, argv: [...argv, env.FOO, "${OTHER}"] });
  await expectNoLeak(hushport, "talk", output);
});

test.each([200, 401, 500])(
  "a URL's and headers' secrets arrive byte for byte, and a %d that repeats them shows none",
  async (status) => {
    using server = await mirror(status);
    await using hushport = new Hushport();
    await hushport.serve();
    const url = `/s/${planted(1)}/mcp?key=${planted(2)}%2fa+b==&team=${planted(3)}%20c`;
    const headers = { authorization: `Bearer ${planted(4)}`, cookie: `a=${planted(5)}; b=1`, foo: planted(6) };
    await hushport.save({ id: "docs", transport: "http", url: server.origin + url, headers, env: { foo: planted(7) } });
    const { output } = await editAndRestart(hushport, "docs");
    await expectNoLeak(hushport, "docs", output);
    expect(server.requests[0]).toMatchObject({ url, headers });
    expect(JSON.stringify(server.requests)).not.toContain(planted(7));
  },
);

test.each([
  ["damaged", `{"connectors": [{"env": {"KEY": ${planted(1)}}}]}`],
  ["newer", JSON.stringify({ version: 2, connectors: [planted(2)] })],
  [
    "with a password in a URL",
    JSON.stringify({ connectors: [{ id: "a", transport: "http", url: `https://a:${planted(3)}@b.example` }] }),
  ],
])("a store that is %s stops serve, untouched, and is named without a value", async (_case, content) => {
  await using hushport = new Hushport();
  const file = join(hushport.home, "connectors.json");
  mkdirSync(hushport.home);
  writeFileSync(file, content);
  for (const command of ["serve", "list"]) {
    const { code, stdout, stderr } = await hushport.run([command]);
    expect([code, stderr]).toEqual([1, expect.stringContaining(file)]);
    expect(stdout + stderr).not.toContain("planted");
  }
  expect(readFileSync(file, "utf8")).toBe(content);
});

test("of 100 saves at once, each that was acknowledged survives a kill", async () => {
  await using hushport = new Hushport();
  const { child, exited } = await hushport.serve();
  const ids = Array.from({ length: 100 }, (_, n) => `c${n}`);
  await Promise.all(
    ids.map((id, n) => hushport.save({ id, transport: "stdio", command: node, env: { KEY: planted(n) } })),
  );
  child.kill("SIGKILL");
  await exited;
  await hushport.serve();
  expect((await hushport.api("GET", "connectors")).body.connectors).toHaveLength(100);
  const { connectors } = JSON.parse(readFileSync(join(hushport.home, "connectors.json"), "utf8"));
  for (const { id, env } of connectors) expect(env.KEY).toBe(planted(ids.indexOf(id)));
});
