import { expect, test } from "bun:test";
import { issuerFetch } from "@hushport/agent-runtime/oauth/issuer-fetch";
import { sendJson } from "../../../regression/fixtures/oauth-issuer.mjs";
import { codeOf, setUp } from "./harness.ts";

const key = "sk-made-up-4fQ9zL2mX7vB1nK8pR3tY6wE";

test("the connector's headers and URL secrets reach neither the issuer, the link nor the grant", async () => {
  await using world = await setUp({}, { headers: { "X-API-Key": key }, suffix: `/${key}?token=${key}` });
  await codeOf(world.call("guarded"));
  const { authorizationUrl } = await world.login();
  await fetch(authorizationUrl);
  world.issuer.expireAccessTokens();
  expect(await world.call("guarded")).toContain("for members");
  const stored = world.stored();
  await world.oauth.forget("docs");
  expect(JSON.stringify([world.issuer.requests, authorizationUrl, stored])).not.toContain(key);
  const metadataRequests = world.server.requests.filter(({ url }) => url.startsWith("/.well-known"));
  expect(JSON.stringify(metadataRequests.map(({ headers }) => headers))).not.toContain(key);
});

test("a resource that repeats a secret of the URL is refused, until hiding is turned off for it", async () => {
  await using world = await setUp({}, { suffix: `/${key}` });
  world.issuer.options.resource = `${world.server.url}/${key}`;
  const [name] = Object.keys(world.connector().env);
  await expect(world.login()).rejects.toThrow(`turn off hiding for ${name}`);
  expect(JSON.stringify(world.issuer.requests)).not.toContain(key);
  const { url } = world.connector();
  await world.connectors.save({
    id: "docs",
    transport: "http",
    url,
    env: { [name]: key },
    scrub: { env: { [name]: false } },
  });
  await world.signIn();
  expect(await world.call("guarded")).toContain("for members");
});

test.each(["", "/"])("the resource ORIGIN%s is sent byte for byte", async (ending) => {
  await using world = await setUp();
  const resource = world.server.origin + ending;
  world.issuer.options.resource = resource;
  await world.signIn();
  world.issuer.expireAccessTokens();
  await world.call("guarded");
  const sent = [...world.issuer.asked("/authorize"), ...world.issuer.asked("/token")];
  expect(sent.map((params) => params.resource)).toEqual([resource, resource, resource]);
});

test.each([
  ["PKCE", { metadata: { code_challenge_methods_supported: undefined } }],
  ["PKCE", { metadata: { code_challenge_methods_supported: ["plain"] } }],
  ["expected issuer", { metadata: { issuer: "https://other.example" } }],
  ["another resource", { resource: "https://other.example/mcp" }],
  ["not https", { metadata: { authorization_endpoint: "http://other.example/authorize" } }],
  ["not https", { metadata: { authorization_endpoint: "file:///sign-in.html" } }],
  ["not valid OAuth", { metadata: { token_endpoint: 7 } }],
  ["1 MiB", { metadata: { padding: "x".repeat(2 ** 20) } }],
])("gives no link, and says %p (%#)", async (reason, issuer) => {
  await using world = await setUp({ issuer });
  await expect(world.login()).rejects.toThrow(reason);
  expect(world.view().signIn).toBeUndefined();
});

test("a server that asks for credentials but has no OAuth says so", async () => {
  await using world = await setUp({ metadata: false, guardAll: true });
  await expect(world.login()).rejects.toThrow("publishes no OAuth metadata");
});

test("a token that cannot go in a header is not stored", async () => {
  const answer = { token_type: "Bearer", access_token: "a\r\nX-Other: 1" };
  const intercept = ({ path }, response) => path === "/token" && sendJson(response, 200, answer);
  await using world = await setUp({ issuer: { intercept } });
  await expect(world.signIn()).rejects.toThrow("cannot go in a header");
  expect(world.stored()).toBe("");
});

test("plain http beyond loopback gets no sign-in and no OAuth request", async () => {
  await using world = await setUp();
  let requests = 0;
  const count = async () => new Response(`${++requests}`);
  const connector = { ...world.connector(), url: "http://docs.example/mcp" };
  await expect(world.oauth.signIns.login(connector, { id: "docs" }, count)).rejects.toThrow("plain http");
  const guarded = issuerFetch(count, "http://docs.example");
  await expect(guarded("http://docs.example/token", { method: "POST" })).rejects.toThrow("not https");
  await expect(guarded("http://issuer.example/")).rejects.toThrow("not https");
  expect(requests).toBe(0);
});

test("a managed connector signs in with a tenant's id in its resource", async () => {
  const suffix = "/3f2b8c1e-9a4d-4e7b-8c21-5d6f7a8b9c0d";
  await using world = await setUp({}, { suffix, managed: { authMode: "oauth" } });
  world.issuer.options.resource = world.server.url + suffix;
  await world.signIn();
  expect(await world.call("guarded")).toContain("for members");
});
