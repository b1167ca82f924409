import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { overHttp, overStdio } from "./client.mjs";
import { listAll } from "./echo.mjs";
import { root, runNode, startNode, temporaryHome, until } from "./processes.mjs";

export const bin = join(root, JSON.parse(readFileSync(join(root, "package.json"), "utf8")).bin.hushport);

/** The built product with default settings, in a temporary home. */
export class Hushport {
  #runtime;
  #clients = [];

  constructor(connectors = []) {
    const env = temporaryHome();
    this.home = join(env.HOME, "hushport");
    this.env = { ...env, HUSHPORT_HOME: this.home, HUSHPORT_PORT: "0", BROWSER: "node -e fetch(process.argv[1])" };
    mkdirSync(this.home, { mode: 0o700 });
    writeFileSync(join(this.home, "connectors.json"), JSON.stringify({ version: 1, connectors }), { mode: 0o600 });
  }

  async start() {
    this.#runtime = startNode([bin, "serve"], this.env, ["ignore", "ignore", "pipe"]);
    const path = join(this.home, "runtime.json");
    const isUp = () => {
      if (this.#runtime.child.exitCode !== null) throw this.#runtime.failure();
      return existsSync(path);
    };
    await until(isUp, "the runtime", 2);
    const { url, pid, adminToken } = JSON.parse(readFileSync(path, "utf8"));
    Object.assign(this, { url, pid, adminToken, port: Number(new URL(url).port) });
  }

  async stop() {
    await Promise.all(this.#clients.splice(0).map((client) => client.close()));
    await this.#runtime?.stop();
  }

  async restart() {
    await this.stop();
    await this.start();
  }

  /** `path` follows /api/agent/. */
  async fetch(method, path, body) {
    const headers = { authorization: `Bearer ${this.adminToken}`, "content-type": "application/json" };
    const response = await fetch(`${this.url}/api/agent/${path}`, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return response;
  }

  async api(method, path, body) {
    const answer = await (await this.fetch(method, path, body)).json();
    if (answer.ok === false) throw new Error(`${method} ${path}: ${answer.error.message}`);
    return answer;
  }

  run(args, input) {
    return runNode([bin, ...args], this.env, input);
  }

  /** The agent has a pattern, so that access rules are evaluated on every call. */
  async addAgent(name, settings = {}) {
    return (await this.api("POST", "agents", { name, allow: ["s*"], ...settings })).token;
  }

  async connect(options) {
    const client = await overHttp({ port: this.port, ...options });
    this.#clients.push(client);
    return client;
  }

  async bridge(agent) {
    const client = await overStdio(startNode([bin, "stdio", "--agent", agent], this.env));
    this.#clients.push(client);
    return client;
  }

  /** Lists until every server's tools are in the catalogue. */
  async fillCatalogue(token, toolCount) {
    const client = await this.connect({ token });
    await until(async () => (await listAll(client)).length === toolCount, `${toolCount} tools`, 250);
  }
}

export async function withHushport({ connectors }, work) {
  const hushport = new Hushport(connectors);
  try {
    await hushport.start();
    return await work(hushport);
  } finally {
    await hushport.stop();
  }
}
