import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { overHttp, overSse } from "./client.mjs";
import { echoConnectors, echoServer } from "./echo.mjs";
import { withHushport } from "./hushport.mjs";
import { install } from "./packages.mjs";
import { program, startListener, temporaryHome, until } from "./processes.mjs";

// A contender is a name, the prefix of its tools' names, and start(), which gives { client, pid, stop }.

const PEERS = { "mcp-hub": "4.2.1", "mcp-proxy": "6.11.8", supergateway: "4.0.0" };

const peerProgram = (name) => install("peers", PEERS)(name);

function listener({ name, prefix = "", args, env, connect }) {
  async function start() {
    const { child, port, ended, stop } = await startListener(args, env);
    const client = await Promise.race([connect({ port }), ended]);
    return { client, pid: child.pid, stop: () => Promise.all([client.close(), stop()]) };
  }
  return { name, prefix, start };
}

export function hushport(servers, toolsEach) {
  return withHushport({ connectors: echoConnectors(servers, toolsEach) }, async (product) => {
    const token = await product.addAgent("bench");
    await product.fillCatalogue(token, servers * toolsEach);
    async function start() {
      await product.start();
      return { client: await product.connect({ token }), pid: product.pid, stop: () => product.stop() };
    }
    return { name: "Hushport", prefix: "s0__", start };
  });
}

/** A fresh marketplace cache keeps it from fetching one before it starts its servers. */
function seedMarketplace(home) {
  const folder = join(home, ".local/share/mcp-hub/cache");
  const cache = { registry: { servers: [{ id: "none" }] }, lastFetchedAt: Date.now(), serverDocumentation: {} };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "registry.json"), JSON.stringify(cache));
}

export function mcpHub(servers, toolsEach) {
  const env = temporaryHome();
  const config = join(env.HOME, "servers.json");
  const entries = Array.from({ length: servers }, (_, n) => [`s${n}`, echoServer(toolsEach)]);
  writeFileSync(config, JSON.stringify({ mcpServers: Object.fromEntries(entries) }));
  seedMarketplace(env.HOME);
  return listener({
    name: `mcp-hub ${PEERS["mcp-hub"]}, SSE`,
    prefix: "s0__",
    args: [peerProgram("mcp-hub"), "--port", "1", "--config", config],
    env,
    // It listens a moment before /mcp works.
    connect: ({ port }) => until(() => overSse({ port, path: "/mcp" }).catch(() => undefined), "mcp-hub's endpoint"),
  });
}

function wrapper(name, connect, argsFor) {
  const { command, args, env } = echoServer();
  return listener({ name, args: argsFor([command, ...args]), env: { ...temporaryHome(), ...env }, connect });
}

function peer(name, connect, options) {
  const label = `${name} ${PEERS[name]}, ${connect === overSse ? "SSE" : "Streamable HTTP"}`;
  return wrapper(label, connect, (server) => [peerProgram(name), ...options(server)]);
}

export const relay = () => wrapper("bare relay", overHttp, (server) => [program("relay.mjs"), ...server]);

export function peers() {
  const proxy = (server) => ["--host", "127.0.0.1", "--no-eventStore", "--", ...server];
  const gateway = (server) => ["--logLevel", "none", "--stdio", `exec ${server.map((part) => `'${part}'`).join(" ")}`];
  return [
    mcpHub(1, 2),
    peer("mcp-proxy", overHttp, proxy),
    peer("mcp-proxy", overSse, proxy),
    peer("supergateway", overHttp, (server) => [
      ...gateway(server),
      "--outputTransport",
      "streamableHttp",
      "--stateful",
    ]),
    peer("supergateway", overSse, gateway),
  ];
}
