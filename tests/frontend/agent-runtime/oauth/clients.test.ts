import { expect, test } from "bun:test";
import { once } from "node:events";
import { createServer } from "node:net";
import { sendJson } from "../../../regression/fixtures/oauth-issuer.mjs";
import { codeOf, setUp } from "./harness.ts";

const fixed = "http://127.0.0.1:65245/callback";
const entered = { client_id: "my-app", client_secret: "made-up-client-secret", redirect_uris: [fixed] };
const credentials = { clientId: " my-app\n", clientSecret: "made-up-client-secret " };
const withoutRegistration = () => ({ issuer: { registration: false, clients: [entered] } });

test("without dynamic registration it asks for a client, and remembers the one entered", async () => {
  await using world = await setUp(withoutRegistration());
  await expect(world.login()).rejects.toMatchObject({
    code: "client-id-required",
    message: expect.stringContaining(fixed),
  });
  await expect(world.signIn({ clientId: "my-app" })).rejects.toThrow("give its secret");
  await world.signIn(credentials);
  await world.restart();
  world.issuer.expireAccessTokens();
  expect(await codeOf(world.call("write"))).toBe("auth-required");
  await world.signIn();
  expect(await world.call("write")).toContain("written");
  expect(world.oauth.heldTokens().map(({ key }) => key)).toEqual(["access_token", "refresh_token", "client_secret"]);
});

test("a refused registration asks for a client too", async () => {
  const intercept = ({ path }, response) => path === "/register" && sendJson(response, 403, {});
  await using world = await setUp({ issuer: { intercept } });
  expect(await codeOf(world.login())).toBe("client-id-required");
});

test("two connectors wait on the fixed port at once", async () => {
  await using world = await setUp(withoutRegistration());
  await world.connectors.save({ id: "constructor", transport: "http", url: world.server.url });
  const links = await Promise.all(["docs", "constructor"].map((id) => world.login({ id, ...credentials })));
  expect(await (await fetch(links[0].authorizationUrl)).text()).toContain("Signed in to docs");
  expect(await (await fetch(links[1].authorizationUrl)).text()).toContain("Signed in to constructor");
});

test("a fixed port that is taken is named", async () => {
  await using world = await setUp(withoutRegistration());
  await using squatter = createServer();
  await once(squatter.listen(65245, "127.0.0.1"), "listening");
  await expect(world.login(credentials)).rejects.toThrow("port 65245");
});

test("an entered client comes before a metadata document, and that before registration", async () => {
  const clientMetadataUrl = "https://app.example/client.json";
  const clients = [entered, { client_id: clientMetadataUrl, redirect_uris: [fixed] }];
  await using world = await setUp({ issuer: { clients } });
  const clientOf = async (request) => {
    await world.signIn(request);
    await world.oauth.forget("docs");
    return world.issuer.asked("/authorize").at(-1).client_id;
  };
  expect(await clientOf({ clientMetadataUrl })).toStartWith("client-");
  world.issuer.options.metadata = { client_id_metadata_document_supported: true };
  expect(await clientOf({ clientMetadataUrl })).toBe(clientMetadataUrl);
  expect(await clientOf({ clientMetadataUrl, ...credentials })).toBe("my-app");
});

test.each([{ clientSecret: "alone" }, { clientId: "a\nb" }, { clientMetadataUrl: "http://app.example/c.json" }])(
  "refuses %j",
  async (request) => {
    await using world = await setUp();
    expect(await codeOf(world.login(request))).toBe("invalid-input");
  },
);

test("the same client joins the open sign-in, and a corrected secret replaces it", async () => {
  await using world = await setUp(withoutRegistration());
  const mistyped = { ...credentials, clientSecret: "made-up-typo" };
  const first = await world.login(mistyped);
  expect(await world.login(mistyped)).toEqual(first);
  await world.signIn(credentials);
  expect(await world.call("guarded")).toContain("for members");
});
