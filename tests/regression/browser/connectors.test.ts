import { expect, test } from "bun:test";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startOAuthServer } from "../fixtures/oauth-server.mjs";
import { button, expectAccessible, expectClean, openApp, row, sees, sharedBrowser } from "../support/browser.ts";
import { Hushport, node, realServer, until } from "../support/hushport.ts";

const browser = sharedBrowser();
const memory = { id: "memory", transport: "stdio", command: node, args: [realServer("memory")] };

test("the list searches, follows the runtime, switches, and leads from a failure to its log", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  await hushport.save(memory);
  const dies = "console.error('no luck with', process.env.KEY); process.exit(1)";
  const secret = "sk-made-up-4f9a8b7c6d5e4f3a2b1c";
  await hushport.save({ id: "broken", transport: "stdio", command: node, args: ["-e", dies], env: { KEY: secret } });
  await using page = await openApp(await browser(), hushport);

  await hushport.api("POST", "connectors/test", { id: "memory" });
  await sees(row(page, "memory"), "9 tools");
  await page.getByRole("switch", { name: "Enable memory" }).click();
  await sees(row(page, "memory"), "Disabled");
  expect((await hushport.view("memory")).enabled).toBe(false);

  await page.getByRole("searchbox").fill("no such thing");
  await sees(page, "Nothing matches");
  await page.getByRole("searchbox").fill("BROK");
  await row(page, "broken").waitFor();
  expect(await page.getByRole("listitem").count()).toBe(1);

  await hushport.api("POST", "connectors/test", { id: "broken" });
  await button(page, "See the log").click();
  await sees(page.getByRole("list", { name: "Log" }), "no luck with [hushport:hidden broken.KEY]");
  await expectAccessible(page);
  await page.getByRole("tab", { name: "Tools" }).click();
  await button(page, "Try again").waitFor();
  await expectClean(page, { secrets: [secret], refusals: [502] });
});

test("a connector is added, switched and removed by keyboard alone", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  await using page = await openApp(await browser(), hushport, "connectors");
  await sees(page, "No connectors yet");
  const isFocused = (target) => target.evaluate((element) => element === document.activeElement);
  const reach = async (target, key: string) => {
    await until(async () => (await isFocused(target)) || page.keyboard.press("Tab"), "the focus");
    await page.keyboard.press(key);
  };
  await reach(button(page, "Add connector"), "Enter");
  await until(() => isFocused(page.getByLabel("Quick fill")));
  await page.keyboard.insertText(`"keys": ${JSON.stringify({ command: node, args: memory.args })}`);
  await until(() => page.getByLabel("Id").inputValue());
  await reach(button(page, "Save"), "Enter");
  await until(() => isFocused(button(page, "Add connector")), "the focus to come back");
  await page.keyboard.press("/");
  expect(await isFocused(page.getByRole("searchbox"))).toBe(true);

  await reach(page.getByRole("switch"), "Space");
  await sees(row(page, "keys"), "Disabled");
  await reach(button(page, "Actions for keys"), "Enter");
  await until(() => isFocused(page.getByRole("menuitem", { name: "Edit" })));
  await page.keyboard.press("End");
  await page.keyboard.press("Enter");
  await until(() => isFocused(button(page, "Cancel")), "the safe choice to have the focus");
  await reach(button(page, "Remove"), "Enter");
  await sees(page, "No connectors yet");
  expect(await hushport.view("keys")).toBeUndefined();
  await expectClean(page);
});

test("Sign in opens the link, and the connector shows its state until Sign out", async () => {
  await using server = await startOAuthServer({ guardAll: true });
  await using hushport = new Hushport();
  await hushport.serve();
  await hushport.save({ id: "tracker", transport: "http", url: server.url });
  await hushport.api("POST", "connectors/test", { id: "tracker" });
  await using page = await openApp(await browser(), hushport, "connectors/tracker");
  await sees(page, "It needs a sign-in");
  await button(page, "Sign in").click();
  await sees(page, "Signed in to tracker");
  await page.getByRole("switch", { name: "Enable guarded" }).waitFor();

  await page.getByRole("tab", { name: "Details" }).click();
  const { signIn } = await hushport.view("tracker");
  expect(signIn.scopes).not.toBeEmpty();
  for (const text of ["Signed in", signIn.issuer, ...signIn.scopes]) await sees(page.locator("dl").first(), text);
  await button(page, "Sign out").click();
  await until(async () => (await hushport.view("tracker")).signIn?.state !== "signed-in");
  await expectClean(page, { refusals: [502] });
});

test("a server with no registration asks for a client id, and shows the redirect URI", async () => {
  await using server = await startOAuthServer({ guardAll: true, issuer: { registration: false } });
  await using hushport = new Hushport();
  await hushport.serve();
  await hushport.save({ id: "tracker", transport: "http", url: server.url });
  await hushport.api("POST", "connectors/test", { id: "tracker" });
  await using page = await openApp(await browser(), hushport);
  await button(page, "Sign in").click();
  await sees(page, "http://127.0.0.1:65245/callback");
  await button(page, "Continue").click();
  await sees(page, "Enter the client id");
  await expectAccessible(page);
  await expectClean(page, { refusals: [400] });
});

test("a managed connector is read-only, and names its file", async () => {
  await using server = await startOAuthServer();
  await using hushport = new Hushport();
  const settings = join(hushport.home, "settings.yaml");
  mkdirSync(hushport.home, { mode: 0o700 });
  writeFileSync(settings, `mcp:\n  servers:\n    - name: team\n      url: ${server.url}\n`);
  await hushport.serve();
  await using page = await openApp(await browser(), hushport);
  await sees(row(page, "team"), "settings.yaml");
  await page.getByRole("link", { name: "team" }).click();
  await sees(page, settings);
  expect(await page.getByRole("switch", { name: "Enable team" }).isDisabled()).toBe(true);
  expect(await page.getByRole("switch", { name: "Enable open" }).isDisabled()).toBe(true);
  expect(await button(page, "Edit").count()).toBe(0);
  await expectAccessible(page);
  await expectClean(page);
});

test("where the link opens outside the page, a sign-in can be cancelled, or finished with a pasted address", async () => {
  await using server = await startOAuthServer({ guardAll: true });
  await using hushport = new Hushport();
  await hushport.serve();
  await hushport.save({ id: "tracker", transport: "http", url: server.url });
  await hushport.api("POST", "connectors/test", { id: "tracker" });
  await using page = await openApp(await browser(), hushport);
  await page.evaluate(() => Object.assign(window, { open: () => null }));
  const link = page.getByRole("link", { name: "Open the sign-in page" });

  await button(page, "Sign in").click();
  await link.waitFor();
  await expectAccessible(page);
  await button(page, "Cancel").click();
  await until(async () => (await hushport.view("tracker")).signIn?.state !== "waiting");

  await button(page, "Sign in").click();
  const approved = await fetch(await link.getAttribute("href"), { redirect: "manual" });
  await page.getByText("a page that does not load").click();
  await page.getByLabel("Address of that page").fill(approved.headers.get("location"));
  await button(page, "Finish").click();
  await sees(page, "Signed in to tracker");
  expect((await hushport.view("tracker")).auth).toBe("oauth");
  await expectClean(page);
});
