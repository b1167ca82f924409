import { afterAll, beforeAll, expect, setDefaultTimeout, test } from "bun:test";
import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Hushport, until } from "../regression/support/hushport.ts";
import { post, rpc, unruly } from "../regression/support/servers.ts";
import { inTime, isLong, TIME_LIMIT_MS, times } from "./support/plan.ts";
import { SECRET, startRig, stdioPuppet } from "./support/rig.ts";

setDefaultTimeout(TIME_LIMIT_MS);

const MiB = 2 ** 20;
const capped = { NODE_OPTIONS: "--max-old-space-size=256" };
const nested = (levels: number) => "[".repeat(levels) + "]".repeat(levels);
const quickly = <T>(work: Promise<T>) => inTime(work, "what should be a quick refusal");
let rig: Awaited<ReturnType<typeof startRig>>;

beforeAll(async () => (rig = await startRig([stdioPuppet("it")], new Hushport(capped))));
afterAll(() => rig[Symbol.asyncDispose]());

async function expectToCarryOn() {
  expect([await rig.call("it__echo", { text: "on" }), rig.faults()]).toEqual(["on", []]);
}

function streamOf(mebibytes: number) {
  const block = Buffer.alloc(MiB, " ");
  return new ReadableStream({ pull: (body) => (mebibytes-- > 0 ? body.enqueue(block) : body.close()) });
}

async function postText(path: string, token: string, body) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const response = await quickly(fetch(rig.url + path, { method: "POST", headers, body }));
  return `${response.status} ${await response.text()}`;
}

const admin = (path: string, body) => postText(`/api/agent/${path}`, rig.runtime.adminToken, body);

test("a body that does not tell its length", async () => {
  expect(await admin("connectors", streamOf(400))).toMatch(/^413 .*1 MiB/);
  expect(await postText("/mcp", rig.token, streamOf(400))).toMatch(/^413 .*64 MiB/);
  await expectToCarryOn();
});

test("deep nesting in an admin request", async () => {
  const deep = nested(400_000);
  expect(await admin("connectors", `{"id":"a","transport":"stdio","command":"a","args":${deep}}`)).toMatch(
    /^4(00|13) /,
  );
  expect(await admin("connectors/call", `{"id":"it","tool":"echo","args":{"a":${deep}}}`)).toContain("500 levels");
  await expectToCarryOn();
});

test("a line past the limit, or nested too deep, through the bridge", async () => {
  const { child, output } = rig.start(["stdio", "--agent", "tester"]);
  const block = Buffer.alloc(MiB, "x");
  child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping","params":{"a":"');
  for (let sent = 0; sent < 300; sent++) await new Promise((done) => child.stdin.write(block, done));
  child.stdin.write(`"}}\n{"jsonrpc":"2.0","method":"ping","params":{"a":${nested(10 * MiB)}},"id":2}\n`);
  child.stdin.write(`{"jsonrpc":"2.0","params":{"a":${nested(10 * MiB)}}}\n${JSON.stringify(rpc("ping", {}, 3))}\n`);
  await until(() => output.stdout.includes('"id":3') || child.exitCode !== null || child.signalCode, "the answers");
  child.kill();
  expect(output.stdout).toMatch(/"id":1,.*64 MiB.*\n.*"id":2,.*500 levels.*\n.*500 levels.*\n.*"id":3,"result"/);
});

test.if(isLong)("a batch whose answers together pass the size of a message", async () => {
  const server = unruly(rig, "big");
  await rig.save(server.connector);
  const batch = times(40, (id) => rpc("tools/call", { name: "big", arguments: { bytes: 8 * MiB } }, id));
  const { body } = await quickly(post(`${rig.url}/mcp/big`, rig.token, batch));
  expect(body.map(({ id }) => id).sort()).toEqual(batch.map(({ id }) => id).sort());
  expect(body.some(({ error }) => error?.message.includes("64 MiB"))).toBe(true);
  await expectToCarryOn();
});

test("10,000 tools pass, and one more is refused", async () => {
  const server = unruly(rig, "many");
  await rig.save(server.connector);
  const testIt = async () => (await quickly(rig.api("POST", "connectors/test", { id: "many" }))).body;
  const room = 10_000 - (await testIt()).toolCount;
  await server.listAlso(times(room, (at) => `t${at}`));
  expect((await testIt()).toolCount).toBe(10_000);
  await server.listAlso(times(room + 1, (at) => `t${at}`));
  expect((await testIt()).error.message).toContain("10,000 tools");
  await expectToCarryOn();
});

const laughs = times(30, (at) => `k${at + 1}: &k${at + 1} [*k${at}, *k${at}, *k${at}]\n`).join("");
const connectors = (count: number) =>
  JSON.stringify({ version: 1, connectors: times(count, (at) => stdioPuppet(`c${at}`)) });

/** A number stands for a file of that many bytes. */
const files = [
  ["settings.yaml", "of 2 GiB", 2048 * MiB, "serve", /256 KiB/],
  ["auth.yaml", "of 2 GiB", 2048 * MiB, "secret list", /256 KiB/],
  ["settings.yaml", "nested deep", `mcp: ${nested(120_000)}`, "serve", /nest|deep/],
  ["auth.yaml", "nested deep", `providers: ${nested(120_000)}`, "secret list", /nest|deep/],
  ["settings.yaml", "of aliases upon aliases", `k0: &k0 ${SECRET}\n${laughs}`, "serve", /alias/],
  ["connectors.json", "past the limit", connectors(1001), "serve", /1,?000 connectors/],
  ["connectors.json", "nested deep", `{"version":1,"connectors":${nested(200_000)}}`, "serve", /connectors\.0/],
  ["mine.json", "of 2 GiB", 2048 * MiB, "import", /64 MiB/],
  ["mine.json", "nested deep", `{"mcpServers":{"a":${nested(10 * MiB)}}}`, "import", /nest|deep/],
  ["mine.toml", "nested deep", `a = ${nested(10 * MiB)}`, "import", /nest|deep/],
];

test.each(files.map(([name, what, ...rest]) => [`${name} ${what}`, [name, ...rest]]))(
  "%s",
  async (_, [name, content, command, limit]) => {
    await using fresh = new Hushport(capped);
    const hushport = command === "import" ? rig : fresh;
    const path = join(command === "import" ? rig.userHome : fresh.home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "number" ? "" : content, { mode: 0o600 });
    if (typeof content === "number") truncateSync(path, content);
    const { code, stdout, stderr } = await quickly(
      hushport.run([...command.split(" "), ...(command === "import" ? [path] : [])]),
    );
    expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(limit)]);
    expect(stdout + stderr).toContain(name);
    expect(stdout + stderr).not.toContain(SECRET);
    await expectToCarryOn();
  },
);

test("1,000 connectors are served, and one more is refused", async () => {
  await using full = new Hushport(capped);
  await Bun.write(join(full.home, "connectors.json"), connectors(1000));
  await full.serve();
  const { status, text } = await quickly(full.api("POST", "connectors", stdioPuppet("one-more")));
  expect([status, text]).toEqual([413, expect.stringContaining("1,000 connectors")]);
  expect((await full.api("GET", "connectors")).body.connectors).toHaveLength(1000);
});
