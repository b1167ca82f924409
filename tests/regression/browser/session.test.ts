import { expect, test } from "bun:test";
import {
  button,
  expectAccessible,
  expectClean,
  newPage,
  openApp,
  row,
  sees,
  sharedBrowser,
  signInLink,
} from "../support/browser.ts";
import { Hushport, until } from "../support/hushport.ts";

const browser = sharedBrowser();
const resting = (id: string) => ({ id, transport: "stdio", command: "node", enabled: false });

test("with no session the page shows no data, and a link signs in once, for every tab and past a reload", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  await hushport.save(resting("private-one"));
  await using page = await newPage(await browser());
  await page.goto(hushport.url);
  await sees(page, "hushport open");
  expect(await page.content()).not.toContain("private-one");
  await expectAccessible(page);

  const link = await signInLink(hushport);
  const other = await page.context().newPage();
  await other.goto(link);
  await row(other, "private-one").waitFor();
  expect(other.url()).toBe(`${hushport.url}/#/connectors`);
  await row(page, "private-one").waitFor();
  await page.reload();
  await row(page, "private-one").waitFor();
  await expectClean(page, { secrets: [hushport.runtime.adminToken, link.split("=")[1]] });

  await using stranger = await newPage(await browser());
  await stranger.goto(link);
  await sees(stranger, "This browser is not signed in");
});

test("with no runtime the page shows no data, sends another program no token, and comes back by itself", async () => {
  await using hushport = new Hushport();
  const first = await hushport.serve();
  await hushport.save(resting("private-one"));
  const { port } = new URL(hushport.url);
  await using page = await openApp(await browser(), hushport);
  await row(page, "private-one").waitFor();

  first.child.kill();
  await first.exited;
  await sees(page, "Hushport is not running");
  await sees(page, "hushport open");
  expect(await page.content()).not.toContain("private-one");

  const sent = [];
  const otherProgram = Bun.serve({
    port,
    hostname: "127.0.0.1",
    fetch(request) {
      sent.push(request.headers.get("authorization"));
      return Response.json({ ok: true, version: "0.1.0" }, { headers: { "hushport-version": "0.1.0" } });
    },
  });
  await until(() => sent.length >= 2, "the page to ask twice");
  await otherProgram.stop(true);
  expect(sent.filter(Boolean)).toEqual([]);

  await hushport.serve(["--port", port]);
  await row(page, "private-one").waitFor();
  await hushport.save(resting("later-one"));
  await row(page, "later-one").waitFor();
});

test("a program on the old port cannot pass on the proof of the runtime that moved", async () => {
  await using hushport = new Hushport();
  const first = await hushport.serve();
  const { port } = new URL(hushport.url);
  await using page = await openApp(await browser(), hushport);
  first.child.kill();
  await first.exited;
  const sent = [];
  await using _relay = Bun.serve({
    port,
    hostname: "127.0.0.1",
    fetch({ url, headers }) {
      if (!hushport.url) return new Response(null, { status: 503 });
      sent.push(headers.get("authorization"));
      return fetch(hushport.url + new URL(url).pathname, { headers });
    },
  });
  await sees(page, "Hushport is not running");
  await hushport.serve();
  await until(() => sent.length >= 3, "the page to ask three times");
  expect(sent.filter(Boolean)).toEqual([]);
  await sees(page, "This browser is not signed in");
});

test("what was typed outlasts an outage, unseen and in memory only", async () => {
  await using hushport = new Hushport();
  const first = await hushport.serve();
  const { port } = new URL(hushport.url);
  await using page = await openApp(await browser(), hushport, "connectors");
  await button(page, "Add connector").first().click();
  await page.getByLabel("Quick fill").fill("TOKEN=plum-5521 some-server --quiet");
  await until(async () => (await page.getByLabel("Command").inputValue()) === "some-server");
  await page.getByLabel("Id", { exact: true }).fill("half-typed");

  first.child.kill();
  await first.exited;
  await sees(page, "Hushport is not running");
  const stored = await page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]));
  expect((await page.content()) + stored).not.toMatch(/half-typed|plum-5521/);

  await hushport.serve(["--port", port]);
  expect(await page.getByLabel("Variable 1 value").inputValue()).toBe("plum-5521");
  await button(page, "Save").click();
  await row(page, "half-typed").first().waitFor();
  await button(page, "Add connector").click();
  expect(await page.getByLabel("Quick fill").inputValue()).toBe("");
  expect(await page.getByLabel("Id", { exact: true }).inputValue()).toBe("");
});

test("more tabs than a browser has connections all stay live, also when the first is closed", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  await hushport.save(resting("first"));
  await using page = await openApp(await browser(), hushport);
  const tabs = [];
  while (tabs.length < 7) {
    tabs.push(await page.context().newPage());
    await tabs.at(-1).goto(hushport.url);
    await row(tabs.at(-1), "first").waitFor();
  }
  await page.close();
  await hushport.save(resting("second"));
  for (const tab of tabs) await row(tab, "second").waitFor();
  expect(await row(tabs[6], "second").count()).toBe(1);
});

test("every page has a strict policy, with a nonce of its own", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  const policyOf = async (path) => (await fetch(hushport.url + path)).headers.get("content-security-policy");
  const policies = [await policyOf("/"), await policyOf("/"), await policyOf("/no-such-page")];
  for (const policy of policies) {
    expect(policy).toMatch(/default-src 'none'; script-src 'nonce-.+frame-ancestors 'none'/);
    expect(policy).not.toMatch(/unsafe|https?:|\*/);
  }
  expect(new Set(policies).size).toBe(3);
});
