import { expect, test } from "bun:test";
import { startOAuthServer } from "../../regression/fixtures/oauth-server.mjs";
import { openApi } from "../support/api.ts";

const id = "docs";

test("login provokes the challenge, gives one link, and then needs no person", async () => {
  await using server = await startOAuthServer({ guardAll: true });
  await using api = await openApi();
  await api.send("POST", "connectors", { id, transport: "http", url: server.url });
  const login = async () => (await api.send("POST", "connectors/login", { id })).body;
  const view = async () => (await api.send("GET", "connectors")).body.connectors[0];

  const link = await login();
  expect(link).toEqual({ authorizationUrl: expect.stringContaining(server.issuer.url) });
  expect(await login()).toEqual(link);
  expect(await view()).toMatchObject({ status: { state: "auth-required" }, signIn: { state: "waiting" } });
  const waiting = api.send("POST", "connectors/login/wait", { id });
  await fetch(link.authorizationUrl);
  expect([(await waiting).body, await login()]).toEqual([{ ok: true }, { ok: true }]);
  expect(await view()).toMatchObject({ auth: "oauth", revision: 1, status: { state: "ready" } });

  expect((await api.send("POST", "connectors/logout", { id })).body).toEqual({ ok: true, revoked: true });
  expect((await api.send("POST", "connectors/test", { id })).body.error.code).toBe("auth-required");
});

test("removing a connector cancels its sign-in", async () => {
  await using server = await startOAuthServer();
  await using api = await openApi();
  await api.send("POST", "connectors", { id, transport: "http", url: server.url });
  const { authorizationUrl } = (await api.send("POST", "connectors/login", { id })).body;
  await api.send("DELETE", `connectors?id=${id}`);
  await expect(fetch(authorizationUrl)).rejects.toThrow();
  expect(server.issuer.asked("/token")).toEqual([]);
});

test("an unknown id gets 404, and a local command 400", async () => {
  await using api = await openApi();
  for (const route of ["login", "login/wait", "logout"]) {
    expect((await api.send("POST", `connectors/${route}`, { id })).status).toBe(404);
  }
  await api.send("POST", "connectors", { id, transport: "stdio", command: "node" });
  expect((await api.send("POST", "connectors/login", { id })).status).toBe(400);
});
