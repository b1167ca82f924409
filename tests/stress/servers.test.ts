import { expect, setDefaultTimeout, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { answering, legacyClient, overHttp } from "../regression/support/clients.ts";
import { until } from "../regression/support/hushport.ts";
import { callText, post, rpc, unruly } from "../regression/support/servers.ts";
import { isLong, report, sized, TIME_LIMIT_MS, times } from "./support/plan.ts";
import { httpPuppet, isLinux, startRig, stdioPuppet } from "./support/rig.ts";

setDefaultTimeout(TIME_LIMIT_MS);

const JSON_TYPE = "application/json";
const nested = (levels: number) => `{"a":${"[".repeat(levels)}${"]".repeat(levels)}}`;
const notice = '{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":1}}';

test("an HTTP answer that is no answer fails its call", async () => {
  await using web = await httpPuppet("web");
  await using rig = await startRig([web.connector]);
  const answers = [
    { type: JSON_TYPE, text: '{"jsonrpc":"2.0","id":987654,"result":{}}' },
    { type: JSON_TYPE, text: '{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"Bad"}}' },
    { type: JSON_TYPE, text: notice },
    { type: JSON_TYPE, text: "[]" },
    { type: JSON_TYPE, text: '{"jsonrpc":"2.0","id":$ID,"result":' },
    { text: "data: {not json\n\n" },
  ];
  for (const answer of answers) expect(await rig.call("web__raw", answer)).toMatch(/(server|URL) of web/);
  const deep = { type: JSON_TYPE, text: `{"jsonrpc":"2.0","id":$ID,"result":${nested(200_000)}}` };
  expect(await rig.call("web__raw", deep)).toContain("500 levels");
  expect([await rig.call("web__echo", { text: "fine" }), rig.faults()]).toEqual(["fine", []]);
});

test("one event of endless short lines is held to the size of a message", async () => {
  await using web = await httpPuppet("web");
  await using rig = await startRig([web.connector]);
  expect(await rig.call("web__raw", { text: `data: ${"x".repeat(2000)}\n`, repeat: 300_000 })).toContain("64 MiB");
  const comments = { text: `: ${"x".repeat(2000)}\r\n\r\n`, repeat: 40_000, last: "data: $ANSWER\n\n" };
  expect([await rig.call("web__raw", comments), rig.faults()]).toEqual(["done", []]);
});

test.skipIf(!isLinux)("streams that a server leaves open, and notices that it never takes, are let go", async () => {
  await using web = await httpPuppet("web");
  await using rig = await startRig([web.connector]);
  await using agent = await overHttp(`${rig.url}/mcp`, rig.token);
  await rig.call("web__echo");
  const before = rig.descriptors();
  for (const _ of times(40, String)) {
    expect(await rig.call("web__raw", { text: "data: $ANSWER\n\n", staysOpen: true })).toBe("done");
  }
  const freeze = { name: "web__freeze", arguments: { ms: 60_000 } };
  for (const _ of times(40, String)) await agent.callTool(freeze, undefined, { timeout: 30 }).catch(String);
  await until(() => rig.descriptors() < before + 15, "the sockets to close");
});

test("a server's own message that cannot be read fails no call, and loses no answer", async () => {
  await using rig = await startRig([stdioPuppet("it")]);
  const unprintable = '{"toString":0,"valueOf":0}';
  const messages = [
    `{"jsonrpc":"2.0","id":$ID,"method":"sampling/createMessage","params":${nested(600)}}`,
    `{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":${unprintable}}}`,
    `{"jsonrpc":"2.0","method":"notifications/resources/updated","params":{"uri":${unprintable}}}`,
  ];
  for (const text of messages) expect(await rig.call("it__raw", { text: `${text}\n$ANSWER\n` })).toBe("done");
  expect(rig.faults()).toEqual([]);
});

test("a flood of short lines does not hold up another connector", async () => {
  await using web = await httpPuppet("web");
  await using rig = await startRig([stdioPuppet("loud"), stdioPuppet("calm"), web.connector]);
  await Promise.all(["loud", "calm", "web"].map((id) => rig.call(`${id}__echo`)));
  const floods = [
    ["loud", { text: "y\n", last: "$ANSWER\n" }],
    ["loud", { text: "{\n", last: "$ANSWER\n" }],
    ["loud", { text: "y\n", stream: "stderr" }],
    ["loud", { text: `${notice}\n`, last: "$ANSWER\n" }],
    ["web", { text: `data: ${notice}\n\n`, last: "data: $ANSWER\n\n" }],
  ];
  for (const [id, flood] of floods) {
    let answer: string | undefined;
    const flooding = rig.call(`${id}__raw`, { ...flood, repeat: 1e9, forMs: sized(500, 3000) }).catch(String);
    flooding.then((text) => (answer = text));
    const waits = [];
    while (answer === undefined && waits.length < 5000) {
      const began = performance.now();
      expect(await rig.call("calm__echo", { text: "calm" })).toBe("calm");
      waits.push(performance.now() - began);
      await Bun.sleep(10);
    }
    const longest = Math.round(Math.max(...waits));
    report(`${JSON.stringify(flood).slice(0, 40)}: ${waits.length} calls beside it, the slowest ${longest} ms`);
    expect(await flooding).toBe("done");
    expect(longest).toBeLessThan(3000);
  }
});

test.if(isLong)("many calls on one connection keep memory flat", async () => {
  await using web = await httpPuppet("web");
  await using rig = await startRig([web.connector, stdioPuppet("it")]);
  const calls = [["it__echo"], ["web__echo"], ["web__raw", { text: "data: $ANSWER\n\n" }]];
  const liveAfter = async (rounds: number) => {
    for (let round = 0; round < rounds; round++) await Promise.all(times(30, (at) => rig.call(...calls[at % 3])));
    await Bun.sleep(1500);
    await rig.memoryMb();
    return (await rig.memoryMb()).live;
  };
  const [warm, last] = [await liveAfter(200), await liveAfter(2000)];
  report(`${warm} MB live, and ${last} MB after 60,000 more calls`);
  expect(last - warm).toBeLessThan(1.5);
});

test.skipIf(!isLinux)("a flood of requests from a server costs bounded memory and sockets", async () => {
  await using web = await httpPuppet("web");
  await using rig = await startRig([web.connector, stdioPuppet("it")]);
  await using agent = await overHttp(`${rig.url}/mcp`, rig.token, legacyClient({ roots: {} }));
  let asked = 0;
  answering(agent, { "roots/list": () => (asked++ === 0 ? { roots: [] } : new Promise(() => {})) });
  const sameId = '{"jsonrpc":"2.0","id":1,"method":"roots/list"}\n';
  expect(await callText(agent, "it__raw", { text: sameId, repeat: 3000, last: "$ANSWER\n" })).toBe("done");
  expect(asked).toBeLessThan(250);

  const pings = times(3000, (id) => `data: {"jsonrpc":"2.0","id":${id},"method":"ping"}\n\n`).join("");
  expect(await rig.call("web__raw", { text: pings, last: "data: $ANSWER\n\n" })).toBe("done");
  expect(rig.descriptors()).toBeLessThan(400);
});

test.skipIf(!isLinux)(
  "servers that are killed together count as one failure, so the next call starts one",
  async () => {
    await using rig = await startRig([]);
    const server = unruly(rig, "it");
    await rig.save(server.connector);
    for (const at of times(6, String)) {
      await post(`${rig.url}/mcp`, await rig.agentToken(`agent-${at}`), rpc("tools/call", { name: "it__whoami" }));
    }
    for (const pid of server.starts()) process.kill(pid, "SIGKILL");
    await until(() => readdirSync(join(rig.home, "processes")).length === 0, "the runtime to notice");
    expect(await rig.call("it__echo", { text: "back" })).toBe("back");
  },
);
