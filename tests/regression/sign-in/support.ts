import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bounded, collect, fixture, Hushport, node, until } from "../support/hushport.ts";

/** A Hushport whose browser only records the links that it is given. */
export function withRecordingBrowser() {
  const hushport = new Hushport();
  const file = join(hushport.userHome, "links.txt");
  hushport.env.BROWSER = `${node} ${fixture("record-link.mjs")} ${file}`;
  const links = () => (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : []);
  return Object.assign(hushport, { links, link: (at: number) => until(() => links()[at], "a browser to open") });
}

export const printedLink = ({ output }) => until(() => /^http\S+\n/m.exec(output.stderr)?.[0].trim(), "a printed link");

export async function signIn(hushport: Hushport, id: string) {
  await fetch((await hushport.api("POST", "connectors/login", { id })).body.authorizationUrl);
}

export function filesOf(hushport: Hushport) {
  const entries = readdirSync(hushport.home, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  return new Map(entries.map(({ name, parentPath }) => [name, readFileSync(join(parentPath, name), "utf8")]));
}

/** oidc-provider, in a process of its own, as an issuer that the mixed-auth server can trust. */
export async function startOidcIssuer(resource: string) {
  const child = spawn(node, [fixture("oidc-issuer.mjs"), resource], { stdio: ["ignore", "ignore", "pipe", "ipc"] });
  const { output } = collect(child);
  const [url] = await bounded(once(child, "message"), () => `oidc-provider, which printed: ${output.stderr}`);
  const expired = new Set();
  return {
    url,
    options: { resource },
    expired,
    close: () => child.kill(),
    async scopesOf(token: string) {
      const headers = { authorization: `Basic ${btoa("mcp-server:made-up")}` };
      const body = new URLSearchParams({ token });
      const { active, aud, scope } = await (
        await fetch(`${url}/token/introspection`, { method: "POST", headers, body })
      ).json();
      return active && aud === resource && !expired.has(token) ? scope.split(" ") : undefined;
    },
  };
}
