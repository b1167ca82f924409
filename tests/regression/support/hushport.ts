import { type ChildProcess, spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../../..");
export const bin = join(root, JSON.parse(readFileSync(join(root, "package.json"), "utf8")).bin.hushport);
export const node = Bun.which("node") ?? "node";

export const realServer = (name: "everything" | "filesystem" | "memory") =>
  join(root, "node_modules/@modelcontextprotocol", `server-${name}`, "dist/index.js");

export const fixture = (name: string) => join(root, "tests/regression/fixtures", name);

export async function until<T>(probe: () => T | Promise<T>, what = "the condition", ms = 20_000) {
  for (const deadline = Date.now() + ms; Date.now() < deadline; await Bun.sleep(20)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${what}`);
}

/** Names a step that hangs. A test that times out names none, and bun then kills the browser of the tests after it. */
export async function bounded<T>(step: Promise<T>, what: () => string, ms = 60_000): Promise<T> {
  const { promise: late, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new Error(`Timed out waiting for ${what()}`)), ms);
  return Promise.race([step, late]).finally(() => clearTimeout(timer));
}

export function collect(child: ChildProcess) {
  const output = { stdout: "", stderr: "" };
  child.stdout?.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr?.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  const exited = new Promise<number | null>((done) => child.on("close", done));
  return { child, output, exited };
}

type Options = { env?: Record<string, string | undefined>; input?: string; cwd?: string };

/** The built product under Node, in a temporary home. `await using hushport = new Hushport()` cleans up. */
export class Hushport {
  readonly userHome = realpathSync(mkdtempSync(join(tmpdir(), "hushport-")));
  readonly home = join(this.userHome, "hushport");
  readonly env: Record<string, string | undefined>;
  readonly #children: ChildProcess[] = [];

  constructor(env: Options["env"] = {}) {
    const { PATH, SystemRoot } = process.env;
    const homes = { HOME: this.userHome, USERPROFILE: this.userHome, HUSHPORT_HOME: this.home };
    this.env = { PATH, SystemRoot, ...homes, HUSHPORT_PORT: "0", BROWSER: "true", ...env };
  }

  start(args: string[], { env, cwd = this.userHome }: Options = {}) {
    const child = spawn(node, [bin, ...args], { cwd, env: { ...this.env, ...env } });
    this.#children.push(child);
    return collect(child);
  }

  async run(args: string[], options: Options = {}) {
    const { child, output, exited } = this.start(args, options);
    child.stdin?.on("error", () => {}).end(options.input ?? "");
    const what = () => `hushport ${args[0]} (exit code ${child.exitCode}), which printed: ${output.stderr}`;
    return { code: await bounded(exited, what), ...output };
  }

  async json(args: string[], options?: Options) {
    return JSON.parse((await this.run([args[0], "--json", ...args.slice(1)], options)).stdout);
  }

  async serve(args: string[] = [], options?: Options) {
    const served = this.start(["serve", ...args], options);
    await until(() => {
      if (served.child.exitCode !== null) throw new Error(`serve ended: ${served.output.stderr}`);
      return this.runtime?.pid === served.child.pid;
    }, "the runtime");
    return served;
  }

  get runtime(): { url: string; pid: number; adminToken: string } | undefined {
    const path = join(this.home, "runtime.json");
    return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
  }

  get url() {
    return this.runtime?.url ?? "";
  }

  /** `path` follows /api/agent/. */
  async api(method: string, path: string, body?: unknown) {
    const response = await fetch(`${this.url}/api/agent/${path}`, {
      method,
      headers: { authorization: `Bearer ${this.runtime?.adminToken}`, "content-type": "application/json" },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const text = await response.text();
    return { status: response.status, text, body: JSON.parse(text) };
  }

  async save(connector: object) {
    const { status, text } = await this.api("POST", "connectors", connector);
    if (status !== 200) throw new Error(text);
  }

  async view(id: string) {
    return (await this.api("GET", "connectors")).body.connectors.find((view) => view.id === id);
  }

  async agentToken(name = "tester", settings: object = {}): Promise<string> {
    return (await this.api("POST", "agents", { name, ...settings })).body.token;
  }

  async [Symbol.asyncDispose]() {
    const running = this.#children.filter((child) => child.exitCode === null && child.signalCode === null);
    await Promise.all(running.map((child) => new Promise((done) => child.once("exit", done).kill())));
    if (this.runtime) await this.run(["stop"]);
    rmSync(this.userHome, { recursive: true, force: true });
  }
}
