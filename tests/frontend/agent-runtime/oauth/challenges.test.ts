import { expect, test } from "bun:test";
import { challengeOf } from "@hushport/agent-runtime/oauth/challenge";
import { sendJson } from "../../../regression/fixtures/oauth-issuer.mjs";
import { codeOf, setUp } from "./harness.ts";

const read = (status: number, header?: string) =>
  challengeOf(new Response(null, { status, headers: header ? { "www-authenticate": header } : {} }));

test.each([
  'Bearer scope="a b", resource_metadata="https://s.example/m"',
  'Basic realm="x", Bearer scope="a b", resource_metadata="https://s.example/m"',
  'Basic realm="x, Bearer scope=no",bearer resource_metadata="https://s.example/m", scope="a b"',
])("reads the Bearer challenge in %s", (header) => {
  expect(read(401, header)).toEqual({ status: 401, scopes: ["a", "b"], resourceMetadataUrl: "https://s.example/m" });
});

test("any 401 is a challenge, and a 403 only with insufficient_scope", () => {
  expect(read(401)).toEqual({ status: 401, scopes: [] });
  expect(read(403, 'Bearer error="insufficient_scope", scope="a"')).toEqual({ status: 403, scopes: ["a"] });
  expect(read(403, 'Bearer error="other", error_description="insufficient_scope"')).toBeUndefined();
  expect(read(403)).toBeUndefined();
});

test("an open tool works, and a guarded one names the login command without contacting the issuer", async () => {
  await using world = await setUp();
  expect(await world.call("open")).toContain("open to all");
  expect(world.view()).toEqual({ auth: "none" });
  await expect(world.call("guarded")).rejects.toMatchObject({
    code: "auth-required",
    message: expect.stringContaining("`hushport login docs`"),
  });
  expect(world.view()).toEqual({ auth: "none", signIn: { state: "needed", scopes: [] } });
  expect(await world.call("open")).toContain("open to all");
  expect(world.issuer.requests).toEqual([]);
});

test("a plain 403 is passed on with its body", async () => {
  await using world = await setUp({ intercept: (_, response) => sendJson(response, 403, "Unauthorized 401") });
  expect(await world.call("open")).toBe('403 "Unauthorized 401"');
  expect(world.view().signIn).toBeUndefined();
});

test.each([
  ["an Authorization header", { headers: { AUTHORIZATION: "Bearer made-up-static" } }],
  ["a managed token", { managed: { authMode: "static" } }],
  ["mode: none", { managed: { authMode: "none" } }],
])("with %s a challenge is auth-rejected and no sign-in starts", async (_, connector) => {
  await using world = await setUp({}, connector);
  expect(await codeOf(world.call("guarded"))).toBe("auth-rejected");
  expect(await codeOf(world.login())).toBe("invalid-input");
  expect(world.view().signIn).toBeUndefined();
  expect(world.server.requests).toHaveLength(1);
  expect(world.issuer.requests).toEqual([]);
});

test.each(["auto", "oauth"])("a managed connector of mode %s signs in", async (authMode) => {
  await using world = await setUp({}, { managed: { authMode } });
  expect(await codeOf(world.call("guarded"))).toBe("auth-required");
  await world.signIn();
  expect(await world.call("guarded")).toContain("for members");
});

test("with other headers, a 401 is auth-rejected unless the server publishes metadata", async () => {
  const headers = { "X-API-Key": "made-up-key" };
  await using silent = await setUp({ metadata: false }, { headers });
  expect(await codeOf(silent.call("guarded"))).toBe("auth-rejected");
  const bare401 = (request, response) => request.url === "/mcp" && sendJson(response, 401, {});
  await using publishing = await setUp({ intercept: bare401 }, { headers });
  expect(await codeOf(publishing.call("guarded"))).toBe("auth-required");
});

test("a step-up asks for the old scopes and the new, and spends no refresh", async () => {
  await using world = await setUp({ challengePrefix: 'Basic realm="docs", ' });
  await world.signIn();
  expect(await codeOf(world.call("write"))).toBe("auth-required");
  expect(await world.call("guarded")).toContain("for members");
  await world.signIn();
  expect(world.issuer.asked("/authorize").map(({ scope }) => scope)).toEqual(["read", "read write"]);
  expect(await world.call("write")).toContain("written");
  expect(world.view().signIn).toEqual({ state: "signed-in", scopes: ["read", "write"], issuer: world.issuer.url });
  expect(world.issuer.refreshes()).toBe(0);
});

test("a request is retried once, and the grant outlives a server that refused a fresh token", async () => {
  await using world = await setUp();
  await world.signIn();
  let posts = 0;
  world.server.options.intercept = (request, response) =>
    request.url === "/mcp" && ++posts && sendJson(response, 401, {});
  expect(await codeOf(world.call("guarded"))).toBe("auth-required");
  expect([posts, world.issuer.refreshes(), world.view().signIn.state]).toEqual([2, 1, "needed"]);
  world.server.options.intercept = undefined;
  expect(await world.call("guarded")).toContain("for members");
  expect(world.view().signIn.state).toBe("signed-in");
});
