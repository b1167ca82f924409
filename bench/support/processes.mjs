import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const root = resolve(import.meta.dirname, "../..");
export const program = (name) => join(root, "bench/programs", name);

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "hushport-bench-")));
const running = new Set();
let homes = 0;

process.on("exit", () => {
  for (const child of running) child.kill();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

/** An environment with an empty home and nothing of the user's but PATH. */
export function temporaryHome() {
  const home = join(scratch, String(homes++));
  mkdirSync(home);
  return { PATH: process.env.PATH, HOME: home };
}

export function startNode(args, env, stdio = ["pipe", "pipe", "pipe"]) {
  const child = spawn(process.execPath, args, { env, cwd: env.HOME, stdio });
  running.add(child);
  let stderr = "";
  child.stderr.on("data", (text) => {
    stderr = (stderr + text).slice(-2000);
  });
  const exited = once(child, "exit").finally(() => running.delete(child));
  const failure = () => new Error(`node ${args.join(" ")} ended (${child.exitCode ?? child.signalCode}). ${stderr}`);
  const ended = exited.then(() => Promise.reject(failure()));
  ended.catch(() => undefined);
  async function stop() {
    const force = setTimeout(() => child.kill("SIGKILL"), 10_000);
    child.kill();
    await exited.finally(() => clearTimeout(force));
  }
  return { child, exited, ended, failure, stop };
}

export const LOOPBACK_ONLY = ["--require", program("loopback.cjs")];

/** Starts a server that is held to loopback, and learns its port. */
export async function startListener(args, env) {
  const started = startNode([...LOOPBACK_ONLY, ...args], env, ["pipe", "ignore", "pipe", "pipe"]);
  const [port] = await Promise.race([once(started.child.stdio[3], "data"), started.ended]);
  return { ...started, port: Number(port) };
}

export async function runNode(args, env, input = "") {
  const { child, exited, failure } = startNode(args, env);
  child.stdin.on("error", () => undefined).end(input);
  const [output, [code]] = await Promise.all([child.stdout.toArray(), exited]);
  if (code !== 0) throw new Error(`${failure().message}${Buffer.concat(output).subarray(-2000)}`);
}

export async function until(probe, what, everyMs = 5) {
  for (const deadline = Date.now() + 180_000; Date.now() < deadline; await sleep(everyMs)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${what}`);
}

function proportionalKb(pid) {
  const path = `/proc/${pid}/smaps_rollup`;
  return existsSync(path) ? Number(/^Pss:\s+(\d+)/m.exec(readFileSync(path, "utf8"))?.[1] ?? 0) : Number.NaN;
}

/** In MB. `all` adds up the resident memory of a process and its descendants; `shared` splits common pages (Linux). */
export function memoryOf(pid) {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const family = rows.filter(([id]) => id === pid);
  for (const [member] of family) family.push(...rows.filter(([, parent]) => parent === member));
  const megabytes = (kbOf) => (family.reduce((sum, row) => sum + kbOf(row), 0) * 1024) / 1e6;
  return {
    own: (family[0][2] * 1024) / 1e6,
    all: megabytes(([, , rss]) => rss),
    shared: megabytes(([id]) => proportionalKb(id)),
  };
}
