import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BARE_NODE, measureCommands } from "./scale/commands.mjs";
import { measureGateway } from "./scale/gateway.mjs";
import { measureRoutes } from "./scale/routes.mjs";
import { echoConnectors, echoServer } from "./support/echo.mjs";
import { oauthServer } from "./support/http-servers.mjs";
import { withHushport } from "./support/hushport.mjs";
import { budgets } from "./support/measure.mjs";
import { bySize, figure } from "./support/report.mjs";

const TOOLS_EACH = 50;
const SIZES = [
  { name: "Usual", connectors: 20, agents: 5 },
  { name: "Ten times", connectors: 200, agents: 50 },
];

function writeConfigs(home, count) {
  const entries = Array.from({ length: count }, (_, n) => [`imported-${n}`, echoServer(n + 2)]);
  const text = JSON.stringify({ mcpServers: Object.fromEntries(entries) }, null, 2);
  const files = [join(home, "servers.json"), join(home, ".cursor/mcp.json")];
  mkdirSync(join(home, ".cursor"));
  for (const file of files) writeFileSync(file, text);
  return files[0];
}

function measureSize(size, budget, oauthConnector) {
  return withHushport({ connectors: echoConnectors(size.connectors, TOOLS_EACH) }, async (hushport) => {
    const all = await Promise.all(Array.from({ length: size.agents }, (_, n) => hushport.addAgent(`agent-${n}`)));
    const tokens = { all, search: await hushport.addAgent("searcher", { search: true }) };
    const toolCount = size.connectors * TOOLS_EACH;
    const importFile = writeConfigs(hushport.env.HOME, size.connectors);
    const setting = { size, budget, tokens, toolCount, oauthConnector, importFile };
    await hushport.fillCatalogue(all[0], toolCount);
    return {
      gateway: await measureGateway(hushport, setting),
      routes: await measureRoutes(hushport, setting),
      commands: await measureCommands(hushport, setting),
    };
  });
}

export async function run({ quick, table }) {
  const sizes = quick ? SIZES.slice(0, 1) : SIZES;
  const server = await oauthServer("guarded");
  const results = [];
  try {
    for (const size of sizes) results.push(await measureSize(size, budgets(quick), server.connector));
  } finally {
    await server.stop();
  }
  const rowsOf = (kind) =>
    bySize(
      sizes,
      results.map((result) => result[kind]),
    );
  const [headings, ...commands] = rowsOf("commands");
  const overBareNode = (row) => `${figure(row[1] / results[0].commands[BARE_NODE])}x`;
  table("The gateway: 20 connectors, 1,000 tools and 5 agents are usual", rowsOf("gateway"));
  table("API routes under /api/agent/, ms", rowsOf("routes"));
  table("Commands from cold, ms; the target is twice bare Node, plus the command's own work", [
    [...headings, "Usual over bare Node"],
    ...commands.map((row) => [...row, overBareNode(row)]),
  ]);
}
