import { expect, test } from "bun:test";
import { FIXED_REDIRECT_URI } from "@hushport/agent-runtime/contracts/sign-in";
import { startOAuthServer } from "../fixtures/oauth-server.mjs";
import { button, expectAccessible, expectClean, openApp, row, sees, sharedBrowser } from "../support/browser.ts";
import { Hushport } from "../support/hushport.ts";

const browser = sharedBrowser();

async function addGuarded(hushport: Hushport, url: string) {
  await hushport.save({ id: "tracker", transport: "http", url });
  await hushport.api("POST", "connectors/test", { id: "tracker" });
}

test("a refused client comes back in its form, and the mended one signs in and lists the tools", async () => {
  const clients = [{ client_id: "my-app", client_secret: "right-9927", redirect_uris: [FIXED_REDIRECT_URI] }];
  await using server = await startOAuthServer({ guardAll: true, issuer: { registration: false, clients } });
  await using hushport = new Hushport();
  await hushport.serve();
  await addGuarded(hushport, server.url);
  await using page = await openApp(await browser(), hushport);
  await button(page, "Sign in").click();
  await page.getByLabel("Client id", { exact: true }).fill("my-app");
  await page.getByLabel("Client secret").fill("wrong-1140");
  await button(page, "Continue").click();
  await sees(page.getByRole("dialog"), "The issuer refused the client");
  expect(await page.getByLabel("Client id", { exact: true }).inputValue()).toBe("my-app");
  await expectAccessible(page);

  await page.getByLabel("Client secret").fill("right-9927");
  await button(page, "Continue").click();
  await sees(page, "Signed in to tracker");
  await sees(row(page, "tracker").first(), "Ready");
  await expectClean(page, { secrets: ["right-9927", "wrong-1140"], refusals: [400] });
});

test("a sign-in that an outage cut short opens no second page by itself", async () => {
  await using server = await startOAuthServer({ guardAll: true });
  await using hushport = new Hushport();
  const first = await hushport.serve();
  const { port } = new URL(hushport.url);
  await addGuarded(hushport, server.url);
  await using page = await openApp(await browser(), hushport);
  await page.context().route("**/authorize?*", (route) => route.fulfill({ body: "Who are you?" }));
  await button(page, "Sign in").click();
  await sees(page, "Finish in your browser");
  first.child.kill();
  await first.exited;
  await sees(page, "Hushport is not running");
  await hushport.serve(["--port", port]);
  await sees(page, "Hushport stopped during the sign-in");
  await button(page, "Try again").waitFor();
  expect(page.context().pages()).toHaveLength(2);
});
