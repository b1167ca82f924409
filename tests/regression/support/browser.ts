import { afterAll, expect } from "bun:test";
import AxeBuilder from "@axe-core/playwright";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { launchChromium } from "../../../scripts/support/browser.mjs";
import { bounded, type Hushport, until } from "./hushport.ts";

export const launchBrowser: () => Promise<Browser> = launchChromium;

/** One browser for the calling test file. */
export function sharedBrowser(): () => Promise<Browser> {
  let launched: Promise<Browser> | undefined;
  afterAll(async () => (await launched)?.close());
  return () => (launched ??= launchBrowser());
}

export const signInLink = async (hushport: Hushport): Promise<string> =>
  (await hushport.api("POST", "session/link", {})).body.url;

/** A page in a profile of its own. It records console errors, requests and, as the page read them, answers. */
export async function newPage(browser: Browser, options: BrowserContextOptions = {}) {
  const viewport = { width: 1280, height: 800 };
  const context = await bounded(browser.newContext({ viewport, ...options }), () => "a browser profile");
  context.setDefaultTimeout(30_000);
  const page = await bounded(context.newPage(), () => "a new page");
  const seen = { console: [] as string[], requests: [] as string[], answers: [] as string[] };
  page.on("console", (message) => seen.console.push(message.text()));
  page.on("pageerror", (error) => seen.console.push(String(error)));
  page.on("request", (request) => seen.requests.push(request.url()));
  await page.exposeFunction("recordAnswer", (text: string) => seen.answers.push(text));
  await page.addInitScript(() => {
    const original = fetch;
    window.fetch = async (...args) => {
      const response = await original(...args);
      const copy = response.clone().body?.pipeThrough(new TextDecoderStream());
      copy?.pipeTo(new WritableStream({ write: (text) => void window.recordAnswer(text) })).catch(() => {});
      return response;
    };
  });
  return Object.assign(page, {
    seen,
    [Symbol.asyncDispose]: () => bounded(context.close(), () => "the page to close"),
  });
}

export type TestPage = Awaited<ReturnType<typeof newPage>>;

/** `await using page = await openApp(browser, hushport, "connectors")` is signed in, and on that screen. */
export async function openApp(browser: Browser, hushport: Hushport, route = "", options: BrowserContextOptions = {}) {
  const page = await newPage(browser, options);
  await page.goto(await signInLink(hushport));
  await page.waitForURL(/#\/(connectors|import)$/);
  if (route) await page.goto(`${hushport.url}/#/${route}`);
  return page;
}

export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole("button", { name, exact: true });

export const row = (page: Page, text: string) => page.getByRole("listitem").filter({ hasText: text });

export const sees = (within: Page | Locator, text: string | RegExp) => within.getByText(text).first().waitFor();

export async function paste(target: Locator, text: string) {
  await target.page().context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await target.focus();
  await target.evaluate((_, pasted) => navigator.clipboard.writeText(pasted), text);
  await target.press("ControlOrMeta+v");
}

export async function expectAccessible(page: Page) {
  await until(() => page.evaluate(() => !document.querySelector("[aria-label=Loading]")), "the screen to load");
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))).toEqual(
    [],
  );
}

/** A browser logs each refused request itself, so a test names the statuses that it provoked. */
export async function expectClean(page: TestPage, { secrets = [] as string[], refusals = [] as number[] } = {}) {
  const { origin } = new URL(page.url());
  const provoked = (line: string) => refusals.some((status) => line.includes(`responded with a status of ${status}`));
  expect(page.seen.console.filter((line) => !provoked(line))).toEqual([]);
  expect(page.seen.requests.filter((url) => !url.startsWith(`${origin}/`) && !url.startsWith("data:"))).toEqual([]);
  const held = await page.evaluate(async () => [
    document.documentElement.outerHTML,
    ...[...document.querySelectorAll("input, textarea")].map((field) => field.value),
    JSON.stringify([{ ...localStorage }, { ...sessionStorage }, history.state, await indexedDB.databases()]),
    document.cookie,
  ]);
  expect(page.seen.answers.length).toBeGreaterThan(0);
  const everything = [...held, page.seen.answers.join(""), ...page.seen.requests].join("\n");
  expect(secrets.filter((secret) => everything.includes(secret))).toEqual([]);
}
