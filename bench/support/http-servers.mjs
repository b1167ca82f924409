import { startIssuer } from "../../tests/regression/fixtures/oauth-issuer.mjs";
import { echoArgs, madeUpSecret } from "./echo.mjs";
import { startListener, temporaryHome } from "./processes.mjs";

async function startEcho(id, era, env) {
  const { port, stop } = await startListener(echoArgs(2, era, "http"), { ...temporaryHome(), ...env });
  return { connector: { id, transport: "http", url: `http://127.0.0.1:${port}/mcp` }, stop };
}

export async function staticServer(id, era, env = {}) {
  const token = madeUpSecret();
  const { connector, stop } = await startEcho(id, era, { ...env, TOKEN: token });
  return { connector: { ...connector, headers: { Authorization: `Bearer ${token}` } }, stop };
}

export async function oauthServer(id, era) {
  const issuer = await startIssuer();
  const { connector, stop } = await startEcho(id, era, { ISSUER: issuer.url });
  issuer.options.resource = connector.url;
  return { connector, stop: () => stop().finally(issuer.close) };
}

/** The issuer approves at once, so following the link is all that a browser would do. */
export async function signIn(hushport, id) {
  const { authorizationUrl } = await hushport.api("POST", "connectors/login", { id });
  const ended = hushport.api("POST", "connectors/login/wait", { id });
  await Promise.all([ended, fetch(authorizationUrl).then((page) => page.text())]);
}
