import { expect, setDefaultTimeout, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "../regression/support/clients.ts";
import { arrivals } from "./support/agents.ts";
import { dice, inTime, report, sized, TIME_LIMIT_MS, times } from "./support/plan.ts";
import { httpPuppet, SECRET, startRig, stdioPuppet } from "./support/rig.ts";

setDefaultTimeout(TIME_LIMIT_MS);

test("edits, removals and restarts during calls never give an answer to the wrong caller", async () => {
  const { below, pick } = dice("changes");
  await using web = await httpPuppet("web");
  const connectors = [stdioPuppet("own"), stdioPuppet("shared", { shared: true }), web.connector];
  await using rig = await startRig(connectors);
  await using agents = new AsyncDisposableStack();
  const clients = await Promise.all(Object.values(arrivals).map(async (arrive) => agents.use(await arrive(rig))));
  const counts = { answered: 0, failed: 0 };
  const wrong = [];
  let isOver = false;

  async function keepCalling(lane: number) {
    for (let turn = 0; !isOver && turn < 10_000; turn++) {
      const text = `answer ${lane}/${turn}`;
      const calling = clients[lane % clients.length].callTool({
        name: `${pick(connectors).id}__echo`,
        arguments: { text, ms: below(60) },
      });
      const got = await inTime(
        calling.then(
          (result) => (result.isError ? undefined : textOf(result)),
          () => undefined,
        ),
        text,
      );
      if (got !== undefined && got !== text) wrong.push({ text, got });
      counts[got === undefined ? "failed" : "answered"]++;
      await Bun.sleep(10);
    }
  }

  const changes = [
    (connector, at) => rig.save({ ...connector, env: { API_KEY: `${SECRET}${at}` } }),
    (connector) => rig.api("DELETE", `connectors?id=${connector.id}`).then(() => rig.save(connector)),
    (connector) => rig.save({ ...connector, enabled: false }).then(() => rig.save(connector)),
    async () => expect(await rig.run(["restart"])).toMatchObject({ code: 0 }),
  ];
  const calling = Promise.all(times(16, keepCalling));
  try {
    for (let at = 0; at < sized(4, 80); at++) {
      await Promise.race([calling, Bun.sleep(200 + below(400))]);
      await changes[at % changes.length](pick(connectors), at);
    }
  } finally {
    isOver = true;
    await calling;
  }
  report(`${counts.answered} calls answered, ${counts.failed} failed by a change`);
  expect([wrong, rig.faults()]).toEqual([[], []]);
  expect(Math.min(counts.answered, counts.failed)).toBeGreaterThan(0);
  for (const client of clients) {
    for (const { id } of connectors) {
      expect(textOf(await client.callTool({ name: `${id}__echo`, arguments: { text: id } }))).toBe(id);
    }
  }
});

test("100 saves at once with a restart among them lose no acknowledged save, before it or after", async () => {
  await using rig = await startRig([]);
  const { adminToken } = rig.runtime;
  const restart = () =>
    fetch(`${rig.url}/runtime/restart`, { method: "POST", headers: { authorization: `Bearer ${adminToken}` } });
  for (let round = 0; round < sized(1, 8); round++) {
    const acknowledged = [];
    const save = (id: string) =>
      rig
        .save(stdioPuppet(id, { env: { PADDING: "x".repeat(sized(20_000, 4_000)) } }))
        .then(() => acknowledged.push(id));
    const saves = times(100, (at) => save(`r${round}-${at}`));
    await Promise.any(saves);
    await restart();
    await save(`r${round}-after`);
    await Promise.allSettled(saves);
    report(`${acknowledged.length} of 101 saves were acknowledged`);
    await Bun.sleep(1000);
    const ids = ({ connectors }) => connectors.map(({ id }) => id).sort();
    const onDisk = ids(JSON.parse(readFileSync(join(rig.home, "connectors.json"), "utf8")));
    expect(acknowledged.filter((id) => !onDisk.includes(id))).toEqual([]);
    expect(ids((await rig.api("GET", "connectors")).body)).toEqual(onDisk);
  }
});
