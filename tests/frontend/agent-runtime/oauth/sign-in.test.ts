import { expect, spyOn, test } from "bun:test";
import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer } from "node:net";
import { sendJson } from "../../../regression/fixtures/oauth-issuer.mjs";
import { approve, codeOf, setUp } from "./harness.ts";

test("a server that lists anonymously but publishes metadata signs in, and a restart reuses the grant", async () => {
  await using world = await setUp();
  const { authorizationUrl } = await world.login();
  expect(world.view()).toEqual({ auth: "none", signIn: { state: "waiting", scopes: [] } });
  expect(world.stored()).toBe("");
  expect(await (await fetch(authorizationUrl)).text()).toContain("Signed in to docs");
  expect(await world.oauth.signIns.wait("docs")).toEqual({ ok: true });
  if (process.platform !== "win32") expect(statSync(world.file).mode & 0o777).toBe(0o600);

  await world.restart();
  expect(world.view()).toEqual({
    auth: "oauth",
    signIn: { state: "signed-in", scopes: ["read"], issuer: world.issuer.url },
  });
  expect(await world.call("guarded")).toContain("for members");
  expect(await world.login()).toEqual({ ok: true });
  expect(world.issuer.asked("/token")).toHaveLength(1);
});

test("no person is needed for a server that asks for nothing and publishes nothing", async () => {
  await using world = await setUp({ metadata: false });
  expect(await world.login()).toEqual({ ok: true });
});

test("every caller joins one flow, and only the first is to open a browser", async () => {
  await using world = await setUp({ guardAll: true });
  const links = await Promise.all(Array.from({ length: 10 }, () => world.login({ opensBrowser: true })));
  expect(new Set(links.map((link) => link.authorizationUrl)).size).toBe(1);
  expect(links.filter((link) => !link.alreadyOpen)).toHaveLength(1);
  expect(world.issuer.asked("/register")).toHaveLength(1);
});

test("a callback with a wrong state is refused and leaves the flow open; a repeated one is redeemed once", async () => {
  await using world = await setUp();
  const callback = await approve((await world.login()).authorizationUrl);
  for (const state of ["", "x", "é".repeat(43)]) {
    const wrong = new URL(callback);
    wrong.searchParams.set("state", state);
    expect((await fetch(wrong)).status).toBe(400);
  }
  expect(world.issuer.asked("/token")).toEqual([]);
  const finish = () => world.oauth.signIns.finish("docs", callback.href);
  expect(await Promise.all([finish(), finish()])).toEqual([{ ok: true }, { ok: true }]);
  expect(world.issuer.asked("/token")).toHaveLength(1);
});

test.each([["https://other.example"], [undefined]])(
  "a callback whose iss is %p sends its code nowhere",
  async (iss) => {
    await using world = await setUp();
    const callback = await approve((await world.login()).authorizationUrl);
    callback.searchParams.delete("iss");
    if (iss) callback.searchParams.set("iss", iss);
    expect(await (await fetch(callback)).text()).toContain("does not name the expected issuer");
    expect(world.issuer.asked("/token")).toEqual([]);
  },
);

test("the page shows the issuer's refusal as text", async () => {
  const deny = { error: "access_denied", error_description: "<script>alert(1)</script> No." };
  await using world = await setUp({ issuer: { deny } });
  const page = await (await fetch((await world.login()).authorizationUrl)).text();
  expect(page).toContain("access_denied: &#60;script&#62;");
  expect(page).not.toContain("<script");
  expect(await world.oauth.signIns.wait("docs")).toMatchObject({ ok: false, error: { code: "sign-in-failed" } });
});

test("a pasted address may come with space and quotes; a wrong one leaves the flow open", async () => {
  await using world = await setUp();
  const { authorizationUrl } = await world.login();
  for (const wrong of ["", "hello", authorizationUrl]) {
    expect((await world.oauth.signIns.finish("docs", wrong)).error.code).toBe("invalid-input");
  }
  const pasted = ` "${(await approve(authorizationUrl)).href.replace("http://", "")}"\r\n`;
  expect(await world.oauth.signIns.finish("docs", pasted)).toEqual({ ok: true });
});

test("a sign-in ends after 5 minutes, and closes its port", async () => {
  await using world = await setUp();
  using timers = spyOn(globalThis, "setTimeout");
  const callback = await approve((await world.login()).authorizationUrl);
  timers.mock.calls.find(([, ms]) => ms === 300_000)[0]();
  expect((await world.oauth.signIns.wait("docs")).error.code).toBe("timeout");
  await expect(fetch(callback)).rejects.toThrow();
});

test("a cancelled, denied or broken sign-in leaves a working grant as it was", async () => {
  await using world = await setUp();
  await world.signIn();
  const before = world.stored();
  await codeOf(world.call("write"));

  const callback = await approve((await world.login()).authorizationUrl);
  world.oauth.signIns.cancel("docs");
  expect((await world.oauth.signIns.finish("docs", callback.href)).error.code).toBe("cancelled");
  world.issuer.options.deny = { error: "access_denied" };
  await expect(world.signIn()).rejects.toThrow("access_denied");
  world.issuer.options.deny = undefined;
  for (const error of ["invalid_grant", "invalid_client", "invalid_request"]) {
    world.issuer.options.intercept = ({ path, params }, response) =>
      path === "/token" && sendJson(response, 400, { error, error_description: params.code });
    await expect(world.signIn()).rejects.toThrow("refused");
    expect((await world.oauth.signIns.wait("docs")).error.message).not.toContain(world.issuer.secrets.at(-1));
  }
  expect(world.issuer.asked("/token")).toHaveLength(4);
  expect(world.stored()).toBe(before);
  expect(await world.call("guarded")).toContain("for members");
});

test("the registered client is used again on its port, and registered anew when that is taken", async () => {
  await using world = await setUp();
  const signInAgain = async () => {
    world.issuer.endGrants();
    await codeOf(world.call("guarded"));
    await world.signIn();
  };
  await world.signIn();
  await signInAgain();
  expect(world.issuer.asked("/register")).toHaveLength(1);

  const port = Number(new URL(world.issuer.asked("/token")[0].redirect_uri).port);
  await using squatter = createServer();
  await once(squatter.listen(port, "127.0.0.1"), "listening");
  await signInAgain();
  const [redirectUri] = world.issuer.asked("/register")[1].redirect_uris;
  expect(redirectUri).not.toContain(`:${port}/`);
  expect(world.issuer.asked("/authorize").at(-1).redirect_uri).toBe(redirectUri);
  expect(world.issuer.asked("/token").at(-1).redirect_uri).toBe(redirectUri);
});

test("a client that the issuer has forgotten is not tried twice", async () => {
  await using world = await setUp({ issuer: { anyScope: true } });
  await world.signIn();
  await codeOf(world.call("write"));
  world.issuer.clients.clear();
  await expect(world.signIn()).rejects.toThrow("invalid_client");
  world.oauth.signIns.cancel("docs");
  await world.signIn();
  expect(await world.call("write")).toContain("written");
});
