import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { movingRoutes } from "@hushport/agent-runtime/http/routes/moving";
import { knownAgent } from "@hushport/agent-runtime/moving/agent-table";
import { agentFiles, callerOf } from "@hushport/agent-runtime/moving/caller";
import { openRuntime } from "@hushport/agent-runtime/runtime";
import { fillLaunch, fillRequest } from "@hushport/agent-runtime/secrets/placeholders";

export const SAMPLE_TOKEN = "sample1Fw5Ao9Is3Ek7Uy2";
export const samplePath = (name: string) => join(import.meta.dirname, "samples", name);
export const sample = (name: string) => readFileSync(samplePath(name), "utf8");
export const agentSample = (agent: string) => sample(`agents/${agent}.${agent === "codex" ? "toml" : "json"}`);
export const servers = (mcpServers: object) => JSON.stringify({ mcpServers }, null, 2);

/**
 * A runtime in a temporary home. The samples name servers that do not exist, so its connection test is a stand-in
 * that passes unless `failures` says otherwise; tests/regression/moving runs real servers.
 */
export async function openHome(variables = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "hushport-")));
  const env = { HOME: home, USERPROFILE: home, HUSHPORT_HOME: join(home, "hushport"), SAMPLE_TOKEN, ...variables };
  const runtime = await openRuntime(env);
  const failures = new Map();
  const tested: string[] = [];
  runtime.operator.test = async (id) => {
    tested.push(id);
    return failures.has(id) ? { ok: false, error: failures.get(id) } : { ok: true, toolCount: 0, toolNames: [] };
  };
  const routes = movingRoutes(runtime, "http://127.0.0.1:4874");
  const fileOf = (agent: string) => agentFiles(knownAgent(agent), callerOf(env)).main;
  function write(name: string, content: string | Buffer) {
    const path = resolve(home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }
  return {
    home,
    env,
    runtime,
    failures,
    tested,
    fileOf,
    write,
    give: (agent: string, content: string | Buffer) => write(fileOf(agent), content),
    read: (agent: string) => readFileSync(fileOf(agent), "utf8"),
    import: (request = {}) => routes["POST /api/agent/import"](request),
    setup: (agent: string, request = {}) => routes["POST /api/agent/setup"]({ agent, ...request }),
    apps: async () => (await routes["GET /api/agent/setup"]({})).apps,
    ids: () => runtime.connectors.list().map(({ id }) => id),
    /** The connector with its placeholders filled in. */
    real(id: string) {
      const connector = runtime.connectors.get(id);
      if (connector.transport === "stdio") return { ...connector, ...fillLaunch(connector, "/workspace") };
      const { url, headers } = fillRequest(connector);
      return { ...connector, url: url.href, headers };
    },
    async [Symbol.asyncDispose]() {
      await runtime.close();
      rmSync(home, { recursive: true, force: true });
    },
  };
}
