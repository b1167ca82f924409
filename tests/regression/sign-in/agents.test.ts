import { expect, test } from "bun:test";
import { startOAuthServer } from "../fixtures/oauth-server.mjs";
import { legacyClient, modernClient, overHttp, textOf } from "../support/clients.ts";
import { until } from "../support/hushport.ts";
import { filesOf, signIn, withRecordingBrowser } from "./support.ts";

const guarded = { name: "docs__guarded", arguments: {} };

async function serve(server) {
  const hushport = withRecordingBrowser();
  const served = await hushport.serve();
  await hushport.save({ id: "docs", transport: "http", url: server.url });
  const token = await hushport.agentToken();
  return Object.assign(hushport, { served, connect: (client) => overHttp(`${hushport.url}/mcp`, token, client) });
}

test.each([
  ["an older agent", legacyClient, false],
  ["a newer agent", modernClient, false],
  ["an agent of a server that guards everything", legacyClient, true],
])("%s is told to run login, and its next call works with no reconnect", async (_, client, guardAll) => {
  await using server = await startOAuthServer({ guardAll });
  await using hushport = await serve(server);
  await using agent = await hushport.connect(client());
  const refused = await agent.callTool(guarded);
  expect(refused.isError).toBe(true);
  expect(textOf(refused)).toContain("hushport login docs");
  expect((await hushport.view("docs")).status.state).toBe("auth-required");

  await signIn(hushport, "docs");
  expect(textOf(await agent.callTool(guarded))).toBe("for members");
  expect((await agent.listTools()).tools.map(({ name }) => name)).toContain("docs__guarded");
  expect((await hushport.view("docs")).status.state).toBe("ready");

  server.issuer.expireAccessTokens();
  const results = await Promise.all(Array.from({ length: 50 }, () => agent.callTool(guarded)));
  expect(new Set(results.map(textOf))).toEqual(new Set(["for members"]));
  expect([server.issuer.refreshes(), hushport.links()]).toEqual([1, []]);
});

test("kill -9 during token rotation leaves credentials.json whole, with every token that was used", async () => {
  // An answer that a kill cuts off is lost to any client, so this issuer takes a spent token again.
  await using server = await startOAuthServer({ issuer: { expiresIn: 0.001, allowReuse: true } });
  await using hushport = await serve(server);
  await signIn(hushport, "docs");
  const { issuer } = server;
  let { served } = hushport;

  for (const delay of [0, 1, 2, 3, 4, 6, 9, 14]) {
    const agent = await hushport.connect();
    expect(textOf(await agent.callTool(guarded))).toBe("for members");
    const { child, exited } = served;
    issuer.options.intercept = ({ path }) => void (path === "/token" && setTimeout(() => child.kill("SIGKILL"), delay));
    agent.callTool(guarded).catch(() => {});
    await exited;
    issuer.options.intercept = undefined;
    await agent.close();

    const [{ tokens }] = JSON.parse(filesOf(hushport).get("credentials.json")).grants;
    const storedAt = issuer.secrets.indexOf(tokens.access);
    expect(issuer.secrets[storedAt + 1]).toBe(tokens.refresh);
    expect(storedAt).toBeGreaterThanOrEqual(
      Math.max(...server.requests.map(({ token }) => issuer.secrets.indexOf(token))),
    );
    served = await hushport.serve();
    await until(() => ![...filesOf(hushport).keys()].some((name) => name.startsWith(".credentials")), "no leftover");
  }
  expect(issuer.asked("/authorize")).toHaveLength(1);
}, 180_000);
