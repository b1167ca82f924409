import { readFileSync } from "node:fs";
import { listAll } from "./support/echo.mjs";
import { withHushport } from "./support/hushport.mjs";
import { expect } from "./support/measure.mjs";
import { install } from "./support/packages.mjs";
import { LOOPBACK_ONLY } from "./support/processes.mjs";
import { searchTools } from "./support/search.mjs";

const SERVERS = {
  files: ["@modelcontextprotocol/server-filesystem", "2026.8.31"],
  memory: ["@modelcontextprotocol/server-memory", "2026.8.31"],
  demo: ["@modelcontextprotocol/server-everything", "2026.8.31"],
  github: ["@modelcontextprotocol/server-github", "2025.4.8"],
  slack: ["@modelcontextprotocol/server-slack", "2025.4.25", { SLACK_BOT_TOKEN: "made-up", SLACK_TEAM_ID: "made-up" }],
  maps: ["@modelcontextprotocol/server-google-maps", "0.6.2", { GOOGLE_MAPS_API_KEY: "made-up" }],
  notion: ["@notionhq/notion-mcp-server", "2.5.2"],
  browser: ["@playwright/mcp", "0.0.88"],
};

const { tuning, heldOut } = JSON.parse(readFileSync(new URL("queries.json", import.meta.url), "utf8"));

function realConnectors() {
  const programOf = install("servers", Object.fromEntries(Object.values(SERVERS)));
  return Object.entries(SERVERS).map(([id, [name, , env]]) => ({
    id,
    transport: "stdio",
    command: process.execPath,
    args: [...LOOPBACK_ONLY, programOf(name), ...(id === "files" ? ["."] : [])],
    env,
  }));
}

async function ranksOf(client, queries, names) {
  const ranks = [];
  for (const [query, wanted] of Object.entries(queries)) {
    expect(
      wanted.every((name) => names.has(name)),
      `the labels of "${query}" name tools that exist`,
    );
    ranks.push((await searchTools(client, query, 5)).findIndex(({ name }) => wanted.includes(name)));
  }
  return ranks;
}

export function run({ table }) {
  return withHushport({ connectors: realConnectors() }, async (hushport) => {
    for (const id of Object.keys(SERVERS)) await hushport.api("POST", "connectors/test", { id });
    const full = await hushport.connect({ token: await hushport.addAgent("full", { allow: ["*"] }) });
    const names = new Set((await listAll(full)).map(({ name }) => name));
    const token = await hushport.addAgent("searcher", { allow: ["*"], search: true });
    const client = await hushport.connect({ token });
    const rows = [];
    for (const [name, queries] of Object.entries({ Tuning: tuning, "Held out": heldOut })) {
      const ranks = await ranksOf(client, queries, names);
      const share = (isHit) => `${((100 * ranks.filter(isHit).length) / ranks.length).toFixed(1)}%`;
      rows.push([name, ranks.length, share((rank) => rank === 0), share((rank) => rank >= 0)]);
    }
    const title = `Search over ${names.size} tools of ${Object.keys(SERVERS).length} real servers, model-labelled queries`;
    table(title, [["Queries", "Count", "A right tool first", "A right tool in the top 5"], ...rows]);
  });
}
