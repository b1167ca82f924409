import { expect, test } from "bun:test";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MASK } from "@hushport/agent-runtime/connector-contract";
import { button, expectAccessible, expectClean, openApp, row, sees, sharedBrowser } from "../support/browser.ts";
import { overHttp, overStdio, textOf } from "../support/clients.ts";
import { Hushport, node, realServer, until } from "../support/hushport.ts";

const browser = sharedBrowser();
const secret = "sk-made-up-9z8y7x6w5v4u3t2s1r0q";
const everything = { command: node, args: [realServer("everything")], env: { KEY: secret } };

function installCursor(hushport: Hushport) {
  const file = join(hushport.userHome, ".cursor/mcp.json");
  mkdirSync(join(hushport.userHome, ".cursor"));
  writeFileSync(file, JSON.stringify({ mcpServers: { everything } }, null, 2));
  return () => readFileSync(file, "utf8");
}

test("from an empty home, two buttons and no typing give an agent that works", async () => {
  await using hushport = new Hushport();
  const config = installCursor(hushport);
  await hushport.serve();
  await using page = await openApp(await browser(), hushport);
  await sees(page, "Welcome to Hushport");
  await sees(page, `KEY ${MASK}`);
  expect(await page.getByRole("checkbox", { name: "everything" }).isChecked()).toBe(true);
  await expectAccessible(page);
  await button(page, "Import 1 server").click();
  await sees(page.locator("ins"), "--connector");
  await expectAccessible(page);
  await button(page, "Connect 1 agent").click();
  await sees(page, "You are all set");
  await expectAccessible(page);

  expect(config()).not.toContain(secret);
  const entry = JSON.parse(config()).mcpServers.everything;
  await using agent = await overStdio({ ...entry, env: { ...hushport.env, ...entry.env } });
  expect(textOf(await agent.callTool({ name: "echo", arguments: { message: "hi" } }))).toBe("Echo: hi");
  await expectClean(page, { secrets: [secret] });
});

test("Connect edits an app's config, and Undo gives back its bytes", async () => {
  await using hushport = new Hushport();
  const config = installCursor(hushport);
  const original = config();
  await hushport.serve();
  await using page = await openApp(await browser(), hushport, "agents");
  for (const [verb, state] of [
    ["Connect", "Connected"],
    ["Undo", "Not connected"],
  ]) {
    await button(row(page, "Cursor"), verb).click();
    await sees(page.getByRole("dialog"), "mcp.json");
    await expectAccessible(page);
    await button(page.getByRole("dialog"), verb).click();
    await button(page, "Done").click();
    await row(page, "Cursor").getByText(state, { exact: true }).waitFor();
    expect(config() === original).toBe(verb === "Undo");
  }
  await expectClean(page, { secrets: [secret] });
});

test("Connect can merge the servers into one HTTP entry, whose token the page never sees", async () => {
  await using hushport = new Hushport();
  const config = installCursor(hushport);
  await hushport.serve();
  await using page = await openApp(await browser(), hushport, "agents");
  await button(row(page, "Cursor"), "Connect").click();
  for (const name of [/^Move/, /^Merge/, /over HTTP/]) await page.getByRole("checkbox", { name }).press("Space");
  await sees(page.locator("ins"), `${hushport.url}/mcp"`);
  await button(page.getByRole("dialog"), "Connect").click();
  await sees(page, "Cursor is connected");

  const { hushport: entry, ...others } = JSON.parse(config()).mcpServers;
  expect(others).toEqual({});
  const token = entry.headers.Authorization.replace("Bearer ", "");
  await using agent = await overHttp(entry.url, token);
  expect(textOf(await agent.callTool({ name: "everything__echo", arguments: { message: "hi" } }))).toBe("Echo: hi");
  await expectClean(page, { secrets: [secret, token] });
});

test("a token is shown once, and its access, search mode and revocation take effect", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  await hushport.save({ id: "everything", transport: "stdio", ...everything });
  await hushport.api("POST", "connectors/test", { id: "everything" });
  await using page = await openApp(await browser(), hushport, "agents");
  await sees(page, "No agent has access yet");
  await button(page, "New token").click();
  await page.getByLabel("Name").fill("script");
  await page.getByRole("radio", { name: "Only what I choose" }).click();
  await page.getByLabel("Patterns").fill("everything.echo");
  await expectAccessible(page);
  await button(page, "Create").click();
  const token = await page.getByRole("region", { name: "Token" }).locator("code").innerText();
  await button(page, "Done").click();
  await sees(page.getByRole("row", { name: "script" }), "everything.echo");
  expect(await page.content()).not.toContain(token);

  await using agent = await overHttp(`${hushport.url}/mcp`, token);
  const toolCount = async () => (await agent.listTools()).tools.length;
  expect(await toolCount()).toBe(1);
  await button(page, "Change what script may use").click();
  await page.getByRole("checkbox", { name: "everything" }).click();
  await button(page, "Save").click();
  await until(async () => (await toolCount()) > 4);
  await sees(page, "just now");
  await page.getByLabel("Search mode for script").click();
  await until(async () => (await toolCount()) === 4);
  await button(page, "Revoke script").click();
  await button(page, "Revoke").click();
  await sees(page, "Revoked");
  expect(await toolCount().catch(() => "refused")).toBe("refused");
  await expectClean(page, { secrets: [secret] });
});

test("activity is a live table with filters and charts, and holds no arguments", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  await hushport.save({ id: "everything", transport: "stdio", ...everything });
  await using page = await openApp(await browser(), hushport, "activity");
  await sees(page, "No calls yet");
  for (const [name, input] of Object.entries({ ada: { message: "private-words" }, bob: {} })) {
    await using agent = await overHttp(`${hushport.url}/mcp`, await hushport.agentToken(name));
    await agent.callTool({ name: "everything__echo", arguments: input });
  }
  const shows = (...agents: string[]) =>
    until(async () => `${await page.locator("[role=cell]:nth-child(2)").allInnerTexts()}` === `${agents}`, `${agents}`);
  await shows("bob", "ada");
  await sees(page.getByRole("region", { name: "Errors" }), "50.0% of calls");
  expect(await page.getByRole("img", { name: /over time/ }).count()).toBe(3);
  await page.getByLabel("Outcome").selectOption("Error");
  await shows("bob");
  await page.getByLabel("Outcome").selectOption("All outcomes");
  await page.getByLabel("Agent", { exact: true }).selectOption("ada");
  await shows("ada");
  await expectClean(page, { secrets: [secret, "private-words"] });
});
