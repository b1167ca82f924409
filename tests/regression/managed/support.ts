import { expect } from "bun:test";
import { spawn } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { collect, fixture, type Hushport, node, until } from "../support/hushport.ts";

export { server, servers, tokens } from "../../frontend/agent-runtime/managed/support.ts";

export async function startUpstream() {
  const { child, output } = collect(spawn(node, [fixture("bearer-server.mjs")]));
  const url = await until(() => output.stdout.trim(), "the server");
  const requests = async () => (await fetch(`${url}/seen`)).json();
  return {
    url,
    requests,
    /** The distinct Authorization headers of the POSTs to each path, since this was last asked. */
    async headers() {
      const posts = (await requests()).filter(({ method }) => method === "POST");
      const byPath = Object.entries(Object.groupBy(posts, ({ path }) => path.slice(1)));
      return Object.fromEntries(byPath.map(([path, all]) => [path, [...new Set(all.map((one) => one.authorization))]]));
    },
    forget: () => fetch(`${url}/forget`),
    [Symbol.dispose]: () => child.kill(),
  };
}

export function write(hushport: Hushport, name: string, text: string) {
  mkdirSync(hushport.home, { recursive: true, mode: 0o700 });
  writeFileSync(join(hushport.home, name), text, { mode: 0o600 });
  return join(hushport.home, name);
}

export function filesHolding(hushport: Hushport, text: string) {
  return readdirSync(hushport.userHome, { recursive: true })
    .map((name) => join(hushport.userHome, name))
    .filter((path) => statSync(path).isFile() && readFileSync(path, "utf8").includes(text));
}

export async function succeeds(hushport: Hushport, args: string[], options?) {
  const ran = await hushport.run(args, options);
  expect(ran).toMatchObject({ code: 0 });
  return ran.stdout + ran.stderr;
}
