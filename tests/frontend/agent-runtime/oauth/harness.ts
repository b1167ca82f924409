import { EventEmitter } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ConnectorsService } from "@hushport/agent-runtime/connectors-service";
import { createFetch } from "@hushport/agent-runtime/network/fetch";
import { OAuthService } from "@hushport/agent-runtime/oauth/oauth-service";
import { fillRequest } from "@hushport/agent-runtime/secrets/placeholders";
import { resolvePaths } from "@hushport/agent-runtime/storage/paths";
import { startOAuthServer } from "../../../regression/fixtures/oauth-server.mjs";

/** Where the issuer sends the browser back to. */
export async function approve(authorizationUrl: string) {
  const response = await fetch(authorizationUrl, { redirect: "manual" });
  if (response.status !== 302) throw new Error(await response.text());
  return new URL(response.headers.get("location"));
}

export const codeOf = (work: Promise<unknown>) =>
  work.then(
    () => "no error",
    (error) => error.code,
  );

/** The OAuth service with one connector, `docs`, for the mixed-auth server. */
export async function setUp(serverOptions = {}, { headers = {}, suffix = "", managed = undefined } = {}) {
  const home = mkdtempSync(join(tmpdir(), "hushport-"));
  const paths = resolvePaths({ HUSHPORT_HOME: home });
  const events = new EventEmitter();
  const server = await startOAuthServer(serverOptions);
  const connectors = await ConnectorsService.open(paths, events, []);
  await connectors.save({ id: "docs", transport: "http", url: server.url + suffix, headers });
  const asManaged = managed && { ...connectors.get("docs"), managed: { tokens: [], ...managed } };
  const open = () => OAuthService.open(paths, events, createFetch({}));
  const file = join(home, "credentials.json");

  async function post(message: object, id: string) {
    const connector = world.connector(id);
    const { url, headers } = fillRequest(connector);
    const response = await world.oauth.authorize(connector, (token) =>
      fetch(url, {
        method: "POST",
        body: JSON.stringify({ jsonrpc: "2.0", id: 1, ...message }),
        headers: {
          ...headers,
          ...(token && { authorization: `Bearer ${token}` }),
          accept: "application/json, text/event-stream",
          "content-type": "application/json",
        },
      }),
    );
    return `${response.status} ${await response.text()}`;
  }

  const world = {
    server,
    issuer: server.issuer,
    events,
    connectors,
    file,
    oauth: await open(),
    connector: (id = "docs") => asManaged ?? connectors.get(id),
    stored: () => (existsSync(file) ? readFileSync(file, "utf8") : ""),
    view: () => world.oauth.describe(world.connector()),
    call: (name: string, id = "docs") => post({ method: "tools/call", params: { name } }, id),
    login: ({ id = "docs", ...request } = {}) =>
      world.oauth.signIns.login(world.connector(id), { id, ...request }, () =>
        post({ method: "tools/list" }, id).then(
          () => ({ ok: true }),
          (error) => ({ ok: false, error: error.toJSON() }),
        ),
      ),
    async signIn(request = {}) {
      const page = await fetch((await world.login(request)).authorizationUrl);
      if (!page.ok) throw new Error(await page.text());
    },
    async restart() {
      await world.oauth.close();
      world.oauth = await open();
    },
    async [Symbol.asyncDispose]() {
      await world.oauth.close();
      server.close();
      rmSync(home, { recursive: true, force: true });
    },
  };
  return world;
}
