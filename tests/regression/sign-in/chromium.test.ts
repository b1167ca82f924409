import { expect, test } from "bun:test";
import { startOAuthServer } from "../fixtures/oauth-server.mjs";
import {
  button,
  expectAccessible,
  expectClean,
  newPage,
  openApp,
  row,
  sees,
  sharedBrowser,
} from "../support/browser.ts";
import { filesOf, startOidcIssuer, withRecordingBrowser } from "./support.ts";

const browser = sharedBrowser();

async function startServer(options = {}) {
  const server = await startOAuthServer(options);
  server.trust(await startOidcIssuer(server.url));
  return server;
}

async function logIn(page) {
  await page.locator("[name=login]").fill("someone");
  await page.locator("[name=password]").fill("made-up");
  await button(page, "Sign-in").click();
}

async function consent(page) {
  await button(page, "Continue").click();
  await sees(page, "Signed in to docs");
}

const tokensOf = (hushport) => JSON.parse(filesOf(hushport).get("credentials.json")).grants[0].tokens;

test("oidc-provider from the CLI: sign in, refresh, step up and log out", async () => {
  await using server = await startServer();
  await using hushport = withRecordingBrowser();
  await using page = await newPage(await browser());
  await hushport.run(["add", "docs", server.url]);

  const guarded = hushport.run(["call", "docs.guarded"]);
  await page.goto(await hushport.link(0));
  await logIn(page);
  await consent(page);
  expect((await guarded).stdout).toBe("for members\n");
  await expectAccessible(page);

  const first = tokensOf(hushport);
  server.issuer.expired.add(first.access);
  expect((await hushport.run(["call", "docs.guarded"])).stdout).toBe("for members\n");
  expect(tokensOf(hushport).refresh).not.toBe(first.refresh);
  expect(hushport.links()).toHaveLength(1);

  const write = hushport.run(["call", "docs.write"]);
  await page.goto(await hushport.link(1));
  await consent(page);
  expect((await write).stdout).toBe("written\n");

  const { access } = tokensOf(hushport);
  expect((await server.issuer.scopesOf(access)).sort()).toEqual(["read", "write"]);
  expect(await hushport.json(["logout", "docs"])).toEqual({ ok: true, revoked: true });
  expect(await server.issuer.scopesOf(access)).toBeUndefined();
});

test("oidc-provider from the CLI: a person who declines is told so in the page and the terminal", async () => {
  await using server = await startServer();
  await using hushport = withRecordingBrowser();
  await using page = await newPage(await browser());
  await hushport.run(["add", "docs", server.url]);
  const login = hushport.run(["login", "docs"]);
  await page.goto(await hushport.link(0));
  await page.getByRole("link", { name: "Cancel" }).click();
  await sees(page, "Could not sign in to docs");
  expect(await login).toMatchObject({ code: 1, stderr: expect.stringContaining("access_denied") });
});

test("oidc-provider from the UI: the button opens the sign-in, and the connector works after it", async () => {
  await using server = await startServer({ guardAll: true });
  await using hushport = withRecordingBrowser();
  await hushport.run(["add", "docs", server.url]);
  await using page = await openApp(await browser(), hushport, "connectors");

  const opened = page.context().waitForEvent("page");
  await button(row(page, "docs"), /^Sign in/).click();
  const tab = await opened;
  await logIn(tab);
  await consent(tab);
  await sees(page, "Signed in to docs");
  await button(row(page, "docs"), /^Sign in/).waitFor({ state: "detached" });

  expect((await hushport.run(["call", "docs.guarded"])).stdout).toBe("for members\n");
  expect(hushport.links()).toEqual([]);
  const { access, refresh } = tokensOf(hushport);
  await expectClean(page, { secrets: [access, refresh] });
});

test("from the UI: an issuer without dynamic registration asks for a client", async () => {
  const client = { client_id: "my-app", client_secret: "made-up-client-secret" };
  const clients = [{ ...client, redirect_uris: ["http://127.0.0.1:65245/callback"] }];
  await using server = await startOAuthServer({ guardAll: true, issuer: { registration: false, clients } });
  await using hushport = withRecordingBrowser();
  await hushport.run(["add", "docs", server.url]);
  await using page = await openApp(await browser(), hushport, "connectors");
  await button(row(page, "docs"), /^Sign in/).click();
  await sees(page, "http://127.0.0.1:65245/callback");
  await page.getByLabel("Client id", { exact: true }).fill(client.client_id);
  await page.getByLabel(/^Client secret/).fill(client.client_secret);
  await button(page, "Continue").click();
  await sees(page, "Signed in to docs");
  expect((await hushport.run(["call", "docs.guarded"])).stdout).toBe("for members\n");
  await expectClean(page, { secrets: [client.client_secret, ...server.issuer.secrets], refusals: [400] });
});
