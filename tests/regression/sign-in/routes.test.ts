import { expect, test } from "bun:test";
import { startOAuthServer } from "../fixtures/oauth-server.mjs";
import { Hushport } from "../support/hushport.ts";

const id = "docs";

test("login provokes the challenge, gives one link, and then needs no person", async () => {
  await using server = await startOAuthServer({ guardAll: true });
  await using hushport = new Hushport();
  await hushport.serve();
  await hushport.api("POST", "connectors", { id, transport: "http", url: server.url });
  const login = async () => (await hushport.api("POST", "connectors/login", { id })).body;
  const view = () => hushport.view(id);

  const link = await login();
  expect(link).toEqual({ authorizationUrl: expect.stringContaining(server.issuer.url) });
  expect(await login()).toEqual(link);
  expect(await view()).toMatchObject({ status: { state: "auth-required" }, signIn: { state: "waiting" } });
  const waiting = hushport.api("POST", "connectors/login/wait", { id });
  await fetch(link.authorizationUrl);
  expect([(await waiting).body, await login()]).toEqual([{ ok: true }, { ok: true }]);
  expect(await view()).toMatchObject({ auth: "oauth", revision: 1, status: { state: "ready" } });

  expect((await hushport.api("POST", "connectors/logout", { id })).body).toEqual({ ok: true, revoked: true });
  expect((await hushport.api("POST", "connectors/test", { id })).body.error.code).toBe("auth-required");
});

test("removing a connector cancels its sign-in", async () => {
  await using server = await startOAuthServer();
  await using hushport = new Hushport();
  await hushport.serve();
  await hushport.api("POST", "connectors", { id, transport: "http", url: server.url });
  const { authorizationUrl } = (await hushport.api("POST", "connectors/login", { id })).body;
  await hushport.api("DELETE", `connectors?id=${id}`);
  const callback = (await fetch(authorizationUrl, { redirect: "manual" })).headers.get("location");
  expect(callback).toContain("/callback?code=");
  await expect(fetch(callback)).rejects.toThrow();
  expect(server.issuer.asked("/token")).toEqual([]);
});

test("an unknown id gets 404, and a local command 400", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  for (const route of ["login", "login/wait", "logout"]) {
    expect((await hushport.api("POST", `connectors/${route}`, { id })).status).toBe(404);
  }
  await hushport.api("POST", "connectors", { id, transport: "stdio", command: "node" });
  expect((await hushport.api("POST", "connectors/login", { id })).status).toBe(400);
});
