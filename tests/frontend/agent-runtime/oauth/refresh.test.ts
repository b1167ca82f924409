import { afterEach, expect, setSystemTime, test } from "bun:test";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import * as Redacted from "effect/Redacted";
import { sendJson, startIssuer } from "../../../regression/fixtures/oauth-issuer.mjs";
import { codeOf, setUp } from "./harness.ts";

afterEach(() => setSystemTime());
const twoHoursPass = () => setSystemTime(Date.now() + 7_200_000);

async function signedIn(options = {}) {
  const world = await setUp(options);
  await world.signIn();
  return world;
}

/** Holds the next refresh at the issuer until `release` is called. */
function holdRefresh({ issuer }) {
  const [arrived, released] = [Promise.withResolvers(), Promise.withResolvers()];
  issuer.options.intercept = ({ params }, response) => {
    if (params.grant_type !== "refresh_token") return false;
    arrived.resolve(response);
    return released.promise;
  };
  return { arrived: arrived.promise, release: released.resolve };
}

test.each([
  ["known to have expired", twoHoursPass, 50],
  ["refused by the server", (world) => world.issuer.expireAccessTokens(), 100],
])("50 calls on a token %s make one refresh", async (_, expire, mostPosts) => {
  await using world = await signedIn({ issuer: { confidential: true } });
  expire(world);
  world.server.requests.length = 0;
  const answers = await Promise.all(Array.from({ length: 50 }, () => world.call("guarded")));
  expect(answers.filter((answer) => answer.includes("for members"))).toHaveLength(50);
  expect(world.issuer.refreshes()).toBe(1);
  expect(world.server.requests.filter(({ message }) => message).length).toBeLessThanOrEqual(mostPosts);
  expect(world.issuer.asked("/authorize")).toHaveLength(1);
});

test("a rotated token is on disk, and announced, before it is used", async () => {
  await using world = await signedIn();
  let announced = [];
  world.events.on("grant", () => (announced = world.oauth.heldTokens().map(({ value }) => Redacted.value(value))));
  twoHoursPass();
  await world.oauth.authorize(world.connector(), async (token) => {
    const rotated = world.issuer.secrets.slice(-2);
    expect([token, announced]).toEqual([rotated[0], rotated]);
    for (const secret of rotated) expect(world.stored()).toContain(secret);
    return new Response();
  });
  expect(world.issuer.refreshes()).toBe(1);
});

test("on a disk that cannot be written calls go on, but the rotated refresh token waits until it is stored", async () => {
  await using world = await signedIn();
  rmSync(world.file);
  mkdirSync(world.file);
  world.issuer.expireAccessTokens();
  expect(await world.call("guarded")).toContain("for members");
  expect(world.oauth.heldTokens().map(({ value }) => Redacted.value(value))).toEqual(world.issuer.secrets.slice(-2));
  world.issuer.expireAccessTokens();
  expect([await codeOf(world.call("guarded")), world.issuer.refreshes()]).toEqual(["write-failed", 1]);
  expect(await codeOf(world.oauth.forget("docs"))).toBe("write-failed");

  rmSync(world.file, { recursive: true });
  await world.restart();
  expect([await world.call("guarded"), world.issuer.refreshes()]).toEqual([expect.stringContaining("for members"), 2]);
});

test.each([
  [
    "a 500 that claims invalid_grant",
    "issuer",
    "/token",
    (response) => sendJson(response, 500, { error: "invalid_grant" }),
  ],
  ["a 429", "issuer", "/token", (response) => sendJson(response, 429, {})],
  ["a dropped connection", "issuer", "/token", (response) => response.destroy()],
  ["issuer metadata that is down", "issuer", "/.well-known", (response) => sendJson(response, 503, {})],
  ["resource metadata that is down", "server", "/.well-known", (response) => sendJson(response, 503, {})],
  ["resource metadata that is missing", "server", "/.well-known", (response) => sendJson(response, 404, {})],
])("%s deletes nothing and starts no sign-in", async (_, side, prefix, fail) => {
  await using world = await signedIn();
  const before = world.stored();
  world.issuer.expireAccessTokens();
  world[side].options.intercept = ({ path, url = path }, response) => url.startsWith(prefix) && fail(response);
  expect(await codeOf(world.call("guarded"))).toBe("unreachable");
  expect([world.stored(), world.view().signIn.state]).toEqual([before, "signed-in"]);
  world[side].options.intercept = undefined;
  expect(await world.call("guarded")).toContain("for members");
  expect(world.issuer.asked("/register")).toHaveLength(1);
});

test.each([true, false])("refused tokens are deleted, and the client is kept (refresh token: %p)", async (refresh) => {
  await using world = await signedIn({ issuer: { refresh } });
  world.issuer.endGrants();
  expect(await world.call("open")).toContain("open to all");
  expect(await codeOf(world.call("guarded"))).toBe("auth-required");
  expect(world.stored()).not.toContain(world.issuer.secrets.at(-1));
  expect(world.stored()).toContain([...world.issuer.clients.keys()][0]);
  await world.restart();
  expect(world.view()).toMatchObject({ auth: "oauth", signIn: { state: "needed" } });
});

test("a refused client is deleted, and the next sign-in registers another", async () => {
  await using world = await signedIn();
  world.issuer.clients.clear();
  twoHoursPass();
  expect(await codeOf(world.call("guarded"))).toBe("auth-required");
  await world.signIn();
  expect(await world.call("guarded")).toContain("for members");
});

test("a newer grant survives the refusal of an older one", async () => {
  await using world = await signedIn();
  await codeOf(world.call("write"));
  const { authorizationUrl } = await world.login();
  world.issuer.endGrants();
  const held = holdRefresh(world);
  const call = world.call("guarded");
  await held.arrived;
  await fetch(authorizationUrl);
  held.release();
  expect(await call).toContain("for members");
  expect(world.view().signIn).toMatchObject({ state: "signed-in", scopes: ["read", "write"] });
});

test("a refresh that ends after a logout does not bring the grant back", async () => {
  await using world = await signedIn({ issuer: { metadata: { revocation_endpoint: undefined } } });
  twoHoursPass();
  const held = holdRefresh(world);
  const call = codeOf(world.call("guarded"));
  await held.arrived;
  await world.oauth.forget("docs");
  held.release();
  expect(await call).toBe("auth-required");
  expect(JSON.parse(world.stored()).grants).toEqual([]);
});

test("after the server moves to another issuer, nothing of the old grant is sent again", async () => {
  await using world = await signedIn({ issuer: { confidential: true } });
  const next = await startIssuer({ resource: world.server.url });
  world.server.trust(next);
  expect(await codeOf(world.call("guarded"))).toBe("auth-required");
  world.server.requests.length = 0;
  await world.restart();
  await world.signIn();
  expect(await world.call("guarded")).toContain("for members");
  const seen = JSON.stringify([next.requests, world.server.requests]);
  for (const secret of [...world.issuer.secrets, ...world.issuer.clients.keys()]) expect(seen).not.toContain(secret);
});

test.each([
  ["path", (url) => ({ url: `${url}/other` })],
  ["query", (url) => ({ url: `${url}?team=other` })],
  ["Authorization header", (url) => ({ url, headers: { Authorization: "Bearer made-up" } })],
])("the token is not sent after a change of %s", async (_, change) => {
  await using world = await signedIn();
  await world.connectors.save({ id: "docs", transport: "http", ...change(world.server.url) });
  await codeOf(world.call("guarded"));
  expect(world.view().auth).not.toBe("oauth");
  expect(world.server.requests.filter(({ token }) => world.issuer.secrets.includes(token))).toEqual([]);
});

test.each([{}, { confidential: true }, { openId: true }])(
  "logout revokes and deletes the grant (%j)",
  async (issuer) => {
    await using world = await signedIn({ issuer });
    const [access, refresh] = world.issuer.secrets.slice(-2);
    expect(await world.oauth.forget("docs")).toBe(true);
    expect(world.issuer.asked("/revoke").map(({ token }) => token)).toEqual([refresh, access]);
    expect(world.issuer.scopesOf(access)).toBeUndefined();
    expect([JSON.parse(world.stored()).grants, world.view()]).toEqual([[], { auth: "none" }]);
  },
);

test("logout deletes the grant when the issuer is gone", async () => {
  await using world = await signedIn();
  world.issuer.close();
  expect(await world.oauth.forget("docs")).toBe(false);
  expect(JSON.parse(world.stored()).grants).toEqual([]);
});

test("a damaged credentials.json is named with its place, quoted nowhere and left alone", async () => {
  await using world = await signedIn();
  const whole = world.stored();
  for (const damaged of [whole.slice(0, -20), whole.replace('"issuer"', '"isuer"')]) {
    writeFileSync(world.file, damaged);
    const { message } = await world.restart().catch((error) => error);
    expect(message).toMatch(/credentials\.json at (line \d+|grants\.0\.issuer)/);
    for (const secret of world.issuer.secrets) expect(message).not.toContain(secret);
    expect(world.stored()).toBe(damaged);
  }
});
