import { echo, listAll, listing } from "../support/echo.mjs";
import { expect, p50, perSecond, timed } from "../support/measure.mjs";
import { memoryOf } from "../support/processes.mjs";
import { searchTools } from "../support/search.mjs";

const QUERIES = ["archive an invoice", "list channels", "export contact report", "move a ticket", "find the branch"];

async function measureSearch(hushport, { tokens, toolCount, budget }) {
  const [full, searcher] = await Promise.all(
    [tokens.all[0], tokens.search].map((token) => hushport.connect({ token })),
  );
  const search = async (n = 0) => expect((await searchTools(searcher, QUERIES[n % 5], 5)).length === 5, "five tools");
  const call = async (n) => {
    const input = { name: "s0__echo", arguments: { text: `number ${n}` } };
    const { content } = await searcher.request("tools/call", { name: "call_tool", arguments: input });
    expect(content[0].text === `number ${n}`, "a call in search mode");
  };
  const bytesOf = async (client) => JSON.stringify(await listAll(client)).length;
  await listing(full, toolCount)();
  return {
    "First search, with indexing, ms": await timed(search),
    "Search, ms": await p50(search, budget.serial),
    "A call in search mode, ms": await p50(call, budget.serial),
    "Search mode's listing, % of the full one": (100 * (await bytesOf(searcher))) / (await bytesOf(full)),
  };
}

export async function measureGateway(hushport, setting) {
  const { tokens, toolCount, size, budget } = setting;
  const connect = (token) => hushport.connect({ token });
  await hushport.stop();
  const restart = await timed(async () => {
    await hushport.start();
    await listing(await connect(tokens.all[0]), toolCount)();
  });
  const memory = memoryOf(hushport.pid).all;
  const clients = await Promise.all(tokens.all.map(connect));
  const everyoneLists = await timed(() => Promise.all(clients.map((client) => listing(client, toolCount)())));
  const [client] = clients;
  const call = echo(client, `s${size.connectors - 1}__`);
  await perSecond(call, budget.warmUp);
  return {
    "Restart to the full listing, ms": restart,
    "Memory then, MB": memory,
    "tools/list, ms": await p50(listing(client, toolCount), budget.serial),
    "prompts/list, ms": await p50(listing(client, size.connectors, "prompts"), budget.serial),
    "resources/list, ms": await p50(listing(client, size.connectors, "resources"), budget.serial),
    "Every agent lists at once, ms an agent": everyoneLists / clients.length,
    "Time a call, 32 in flight, µs": 1e6 / (await perSecond(call, budget.load)),
    ...(await measureSearch(hushport, setting)),
    "The runtime's memory after all that, MB": memoryOf(hushport.pid).own,
  };
}
