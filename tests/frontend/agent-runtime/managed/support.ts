import { chmodSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { loadManaged } from "@hushport/agent-runtime/managed/load-managed";
import { resolvePaths } from "@hushport/agent-runtime/storage/paths";
import * as Redacted from "effect/Redacted";

const misleading = {
  HUSHPORT_MCP_TOKEN_GITHUB: "from-the-real-environment",
  HUSHPORT_OLD: "from-the-real-environment",
  MCP_GITHUB_TOKEN: "from-the-real-environment",
};

export const server = (name: string, bearer?: string, url = `https://mcp.example/${name}`) =>
  `    - name: ${name}\n      url: ${url}\n${bearer ? `      auth:\n        mode: static_bearer\n        static_bearer:\n          ${bearer}\n` : ""}`;
export const servers = (...entries: string[]) => `mcp:\n  servers:\n${entries.join("")}`;
export const tokens = (entries: Record<string, string>) =>
  `mcp:\n${Object.entries(entries)
    .map(([ref, token]) => `  ${ref}:\n    token: ${JSON.stringify(token)}\n`)
    .join("")}`;
export const github = servers(server("github", "token_ref: github"));

/** A temporary home. While it exists, the real environment holds tokens that must never be used. */
export class Home {
  readonly path = realpathSync(mkdtempSync(join(tmpdir(), "hushport-")));
  readonly env = { HUSHPORT_HOME: this.path };

  constructor(settings?: string, auth?: string) {
    Object.assign(process.env, misleading);
    if (settings !== undefined) this.write("settings.yaml", settings);
    if (auth !== undefined) this.write("auth.yaml", auth);
  }

  write(name: string, content: string | Uint8Array, mode = 0o600) {
    const path = join(this.path, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    chmodSync(path, mode);
    return path;
  }

  read(name: string) {
    return readFileSync(join(this.path, name), "utf8");
  }

  async start(kind, variables = {}, flags?) {
    const env = { ...this.env, ...variables };
    const managed = await loadManaged({ env, paths: resolvePaths(env), kind, flags });
    await managed.remember();
    const outcomes = managed.connectors.map(({ id, managed }) => [
      id,
      managed.failure?.code ?? managed.tokens.map(Redacted.value),
    ]);
    const messages = [...managed.warnings, ...managed.connectors.map(({ managed }) => managed.failure?.message)];
    return { ...managed, outcome: Object.fromEntries(outcomes), said: messages.join("\n") };
  }

  serve(variables = {}, flags = {}) {
    return this.start("serve", variables, { mcpServers: [], ...flags });
  }

  [Symbol.dispose]() {
    for (const name of Object.keys(misleading)) delete process.env[name];
    rmSync(this.path, { recursive: true, force: true });
  }
}

export const failureOf = (promise: Promise<unknown>) =>
  promise.then(
    () => Promise.reject(new Error("It did not fail")),
    (error) => error,
  );
