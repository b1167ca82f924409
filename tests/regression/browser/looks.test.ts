import { expect, test } from "bun:test";
import { button, expectAccessible, expectClean, openApp, sees, sharedBrowser } from "../support/browser.ts";
import { Hushport, node, realServer } from "../support/hushport.ts";

const browser = sharedBrowser();

const screens = {
  connectors: "Needs attention",
  "connectors/everything/tools": "Try it",
  "connectors/everything/resources": "architecture.md",
  "connectors/everything/details": "Stored values",
  "connectors/unknown": "There is no such connector",
  agents: "tester",
  activity: "Median latency",
  import: "No servers found",
};

test.each(["light", "dark"])("every screen fits 800 px and passes axe, in the %s theme", async (colorScheme) => {
  await using hushport = new Hushport();
  await hushport.serve();
  const server = { transport: "stdio", command: node, args: [realServer("everything")] };
  await hushport.save({ id: "everything", name: "A long name ".repeat(12), ...server, env: { KEY: "value" } });
  await hushport.save({ id: "lacking", ...server, env: { KEY: "" }, needs: ["KEY"], enabled: false });
  await hushport.api("POST", "connectors/call", { id: "everything", tool: "echo", args: { message: "hi" } });
  await hushport.agentToken();
  await using page = await openApp(await browser(), hushport, "", {
    colorScheme,
    viewport: { width: 800, height: 600 },
  });
  for (const [route, text] of Object.entries(screens)) {
    await page.goto(`${hushport.url}/#/${route}`);
    await sees(page, text);
    await expectAccessible(page);
    const outside = await page
      .locator("main :is(a, button, input, select, [role=switch]):not([aria-hidden])")
      .evaluateAll((controls) => controls.filter((one) => one.getBoundingClientRect().right > 800).length);
    expect({ route, outside }).toEqual({ route, outside: 0 });
  }
  await expectClean(page);
});

test("a chosen theme outranks the system's, and lasts", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  await using page = await openApp(await browser(), hushport, "", { colorScheme: "light" });
  const background = () => page.locator("main").evaluate((main) => getComputedStyle(main).backgroundColor);
  const light = await background();
  await button(page, "Theme").click();
  await page.getByRole("menuitem", { name: "Dark" }).click();
  await page.reload();
  expect(await background()).not.toBe(light);
});

test("a screen shows that it is loading, then why it failed, and can try again", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  await using page = await openApp(await browser(), hushport);
  const held = Promise.withResolvers();
  await page.route("**/api/agent/activity*", (route) => held.promise.then(() => route.abort()));
  await page.getByRole("link", { name: "Activity" }).click();
  await page.getByRole("status", { name: "Loading" }).waitFor();
  held.resolve();
  await sees(page, "Could not load the activity");
  await page.unrouteAll();
  await button(page, "Try again").click();
  await sees(page, "No calls yet");
  expect(await button(page, "Try again").count()).toBe(0);
});
