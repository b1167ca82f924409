import { expect, test } from "bun:test";
import { textOf } from "../regression/support/clients.ts";
import { until } from "../regression/support/hushport.ts";
import { httpServer } from "../regression/support/servers.ts";
import { arrivals } from "./support/agents.ts";
import { dice, inTime, isLong, report, sized, TIME_LIMIT_MS, times } from "./support/plan.ts";
import { httpPuppet, isLinux, startRig, stdioPuppet } from "./support/rig.ts";

const STRETCHES = sized(2, 5);
const STRETCH_MS = sized(3_000, 60_000);
const MAX_VISITS = 1_000;

const notice = `{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"${"y".repeat(500)}"}}`;
const mischief = [
  ["wild__crash"],
  ["wild__hang"],
  ["wild__freeze", { ms: 500 }],
  ["wild__raw", { text: `${notice}\n`, repeat: 2000, last: "$ANSWER\n" }],
  ["wild__raw", { text: "noise\n", repeat: 20_000, last: "$ANSWER\n" }],
  ["wild__raw", { text: "noise\n", repeat: 20_000, stream: "stderr" }],
  ["wild-web__crash"],
  ["wild-web__hang"],
  ["wild-web__freeze", { ms: 500 }],
  ["wild-web__raw", { text: `data: ${notice}\n\n`, repeat: 2000, last: "data: $ANSWER\n\n" }],
  ["wild-web__raw", { text: "data: $ANSWER\n\n", staysOpen: true }],
];

async function revivingPuppet(id: string) {
  let puppet = await httpPuppet(id);
  return {
    connector: puppet.connector,
    revive: async () =>
      (puppet = Bun.peek.status(puppet.exited) === "pending" ? puppet : await httpPuppet(id, puppet.port)),
    [Symbol.asyncDispose]: () => puppet[Symbol.asyncDispose](),
  };
}

test.skipIf(!isLinux)(
  "agents come and go and servers crash, hang and flood: nothing grows, and healthy connectors see no error",
  async () => {
    const { below, pick } = dice("soak");
    await using older = await httpServer("legacy-http");
    await using newer = await httpServer("modern-http");
    await using wildWeb = await revivingPuppet("wild-web");
    const healthy = [
      stdioPuppet("own"),
      stdioPuppet("shared", { shared: true }),
      { id: "older", transport: "http", url: older.url },
      { id: "newer", transport: "http", url: newer.url },
    ];
    await using rig = await startRig([...healthy, stdioPuppet("wild", { idleSeconds: 1 }), wildWeb.connector]);
    const counts = { visits: 0, calls: 0 };
    const errors = [];

    async function callHealthy(call, id = pick(healthy).id) {
      const text = `call ${counts.calls++}`;
      const got = await inTime(call(`${id}__echo`, { text }), `a call to ${id}`).catch(String);
      if (got !== text) errors.push(`${id}: ${got}`);
    }

    async function visit(arrive) {
      await using agent = await arrive(rig);
      const call = async (name, args) => textOf(await agent.callTool({ name, arguments: args }));
      await agent.listTools();
      const trouble = times(2, () => call(...pick(mischief)).catch(String));
      await Promise.all(healthy.map(({ id }) => callHealthy(call, id)));
      await Promise.race([Promise.all(trouble), Bun.sleep(below(600))]);
      if (below(3) === 0 && agent.transport?.pid) process.kill(agent.transport.pid, "SIGKILL");
      else if (below(2) === 0) await agent.transport?.terminateSession?.();
      counts.visits++;
    }

    async function stretch() {
      const deadline = Date.now() + STRETCH_MS;
      const paced = async (pauseMs: number, most: number, step) => {
        for (let at = 0; at < most && Date.now() < deadline; at++) await step(at).then(() => Bun.sleep(pauseMs));
      };
      await Promise.all([
        ...Object.values(arrivals).map((arrive) => paced(700, MAX_VISITS, () => visit(arrive))),
        paced(15, 10 * MAX_VISITS, () => callHealthy(rig.call)),
        paced(200, MAX_VISITS, wildWeb.revive),
      ]);
      // Left by right: `own` for each of the three kinds of agent over HTTP, and `shared`.
      await until(() => rig.children() <= 4, "the servers of those who left to end");
      const memory = await rig.memoryMb();
      await Bun.sleep(sized(0, 6_000));
      return { ...memory, descriptors: rig.descriptors(), processes: rig.children(), ...counts };
    }

    const readings = [];
    for (let at = 0; at < STRETCHES; at++) {
      readings.push(await stretch());
      report(JSON.stringify(readings.at(-1)));
    }
    expect([errors, rig.faults()]).toEqual([[], []]);
    const [warm, last] = [readings[isLong ? 1 : 0], readings.at(-1)];
    expect(last.visits).toBeGreaterThan(warm.visits);
    expect(last.live - warm.live).toBeLessThan(sized(10, 4));
    expect(last.descriptors - warm.descriptors).toBeLessThan(sized(30, 10));
  },
  TIME_LIMIT_MS,
);
