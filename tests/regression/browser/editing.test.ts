import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { MASK } from "@hushport/agent-runtime/connector-contract";
import { startOAuthServer } from "../fixtures/oauth-server.mjs";
import { button, expectAccessible, expectClean, openApp, paste, row, sees, sharedBrowser } from "../support/browser.ts";
import { overHttp, textOf } from "../support/clients.ts";
import { Hushport, node, realServer, until } from "../support/hushport.ts";

const browser = sharedBrowser();
const memory = { id: "memory", transport: "stdio", command: node, args: [realServer("memory")] };
const stored = (hushport: Hushport, id: string) =>
  JSON.parse(readFileSync(join(hushport.home, "connectors.json"), "utf8")).connectors.find((one) => one.id === id);
const field = (page, name: string) => page.getByRole("dialog").getByLabel(name, { exact: true });

async function save(page) {
  await button(page, "Save").click();
  await page.getByRole("dialog", { name: /^(Edit|New) / }).waitFor({ state: "detached" });
}

test("a server added by the form's labels, with a pasted .env block, serves an agent", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  await using page = await openApp(await browser(), hushport);
  await button(page, "Add connector").click();
  await page.getByLabel("Id").fill("everything");
  await page.getByLabel("Name").fill("Every thing");
  await page.getByLabel("Command").fill(node);
  await page.getByLabel("Arguments").fill(`"${realServer("everything")}" stdio`);
  await button(page, "Add variable").click();
  await paste(field(page, "Variable 1 key"), '# keys\r\nexport FOO=plum-7741\r\nPEM="line-aa91\\nline-bb92"\r\n');
  await field(page, "Variable 2 key").waitFor();
  await expectAccessible(page);
  await save(page);

  await sees(page, /Every thing works, with \d+ tools/);
  await sees(row(page, "Every thing").first(), "Ready");
  expect(stored(hushport, "everything").env).toEqual({ FOO: "plum-7741", PEM: "line-aa91\nline-bb92" });
  await using agent = await overHttp(`${hushport.url}/mcp`, await hushport.agentToken());
  expect(textOf(await agent.callTool({ name: "everything__echo", arguments: { message: "hi" } }))).toBe("Echo: hi");
  await expectAccessible(page);
  await expectClean(page, { secrets: ["plum-7741", "line-aa91"] });
});

test("stored values show the mask, and are kept, replaced or removed", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  const env = { KEPT: "kept-5512", SWAPPED: "old-8830", DROPPED: "gone-1207" };
  await hushport.save({ ...memory, env, denyTools: ["read_graph"] });
  await using page = await openApp(await browser(), hushport, "connectors/memory");
  await button(page, "Edit").click();
  await button(page, "Replace SWAPPED").waitFor();
  expect(await page.getByRole("dialog").getByText(MASK).count()).toBe(3);
  await expectAccessible(page);

  await field(page, "Name").fill("Renamed");
  await button(page, "Remove DROPPED").click();
  await button(page, "Replace SWAPPED").click();
  await button(page, "Save").click();
  await sees(page, "Enter the new value, or keep the stored one.");
  await field(page, "Variable 2 value").fill("new-4471\n");
  await field(page, "Variable 1 in results").selectOption("Always hide");
  await save(page);

  expect(stored(hushport, "memory")).toMatchObject({ name: "Renamed", denyTools: ["read_graph"] });
  expect(stored(hushport, "memory").env).toEqual({ KEPT: "kept-5512", SWAPPED: "new-4471" });
  await page.getByRole("tab", { name: "Details" }).click();
  await sees(page.locator("dl > div", { hasText: "KEPT" }), "Hidden in results");
  await expectClean(page, { secrets: [...Object.values(env), "new-4471"] });
});

test("an error stands at its field and keeps what was typed; a taken id is replaced only on request", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  await hushport.save({ ...memory, env: { KEY: "first-3391" } });
  await using page = await openApp(await browser(), hushport);
  await button(page, "Add connector").click();
  await field(page, "Id").fill("Not An Id");
  await field(page, "Command").fill(node);
  await field(page, "Arguments").fill(memory.args[0]);
  await button(page, "Save").click();
  await page.locator("[aria-invalid=true]:focus").waitFor();
  expect(await field(page, "Id").getAttribute("aria-invalid")).toBe("true");
  await sees(page, /lower-case letters/);
  expect(await field(page, "Command").inputValue()).toBe(node);

  await field(page, "Id").fill("memory");
  await button(page, "Save").click();
  await button(page, "Replace it").waitFor();
  expect(stored(hushport, "memory").env).toEqual({ KEY: "first-3391" });
  await expectAccessible(page);
  await button(page, "Replace it").click();
  await until(() => !stored(hushport, "memory").env?.KEY);
  await expectClean(page, { secrets: ["first-3391"], refusals: [400, 409] });
});

test("a save from a stale form is refused, and the newer one can be loaded", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  await hushport.save(memory);
  await using page = await openApp(await browser(), hushport, "connectors/memory");
  await button(page, "Edit").click();
  await field(page, "Name").fill("Stale");
  await hushport.save({ ...memory, name: "Newer" });
  await page.locator("h1", { hasText: "Newer" }).waitFor();
  await button(page, "Save").click();
  await sees(page, /since you opened it/);
  expect([await field(page, "Name").inputValue(), stored(hushport, "memory").name]).toEqual(["Stale", "Newer"]);
  await button(page, "Load the newer one").click();
  await page.getByRole("dialog", { name: "Edit Newer" }).waitFor();
  await expectClean(page, { refusals: [409] });
});

test("one box takes a URL, a command line, a snippet, or a config of several servers", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  await using page = await openApp(await browser(), hushport);
  await button(page, "Add connector").click();
  const fills = async (text: string, label: string, value: string) => {
    await field(page, "Quick fill").fill(text);
    await until(async () => (await field(page, label).inputValue()) === value, label);
  };
  await fills(`${hushport.url}/elsewhere`, "URL", `${hushport.url}/elsewhere`);
  await fills("TOKEN=abc some-server --root 'my files'", "Arguments", "--root 'my files'");
  expect(await field(page, "Variable 1 key").inputValue()).toBe("TOKEN");
  await fills('"Team Notes": { "command": "notes-server", /* a comment */ },', "Id", "team-notes");

  const mcpServers = { one: { command: "one", env: { KEY: "pasted-6620" } }, two: { command: "two" } };
  await field(page, "Quick fill").fill(JSON.stringify({ mcpServers }));
  await button(page, "Preview the import").click();
  await sees(page, `KEY ${MASK}`);
  await page.getByRole("checkbox", { name: "two" }).click();
  await button(page, "Import 1 server").click();
  await sees(page, "Imported 1 server");
  expect([stored(hushport, "one").env, stored(hushport, "two")]).toEqual([{ KEY: "pasted-6620" }, undefined]);
  await expectClean(page, { secrets: ["pasted-6620"] });
});

test("entering the missing value turns the connector on", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  await hushport.save({ ...memory, env: { KEY: "" }, needs: ["KEY"], enabled: false });
  await using page = await openApp(await browser(), hushport);
  await button(page, "Enter the missing value").click();
  await page.locator("textarea[aria-label='Variable 1 value']:focus").waitFor();
  await page.keyboard.type("late-9034\n");
  await sees(page, /memory works/);
  expect(stored(hushport, "memory")).toMatchObject({ enabled: true, env: { KEY: "late-9034" } });
  await expectClean(page, { secrets: ["late-9034"] });
});

test("headers are rows too, and a move to another origin asks for their values again, at the row", async () => {
  await using server = await startOAuthServer();
  await using other = await startOAuthServer();
  await using hushport = new Hushport();
  await hushport.serve();
  await using page = await openApp(await browser(), hushport);
  await button(page, "Add connector").click();
  await page.getByRole("radio", { name: "Remote (HTTP)" }).click();
  await page.getByLabel("Id").fill("docs");
  await page.getByLabel("URL").fill(server.url);
  await button(page, "Add header").click();
  await paste(field(page, "Header 1 key"), "Cookie: s=crumb-2218\nX-Team: blue");
  await save(page);
  await sees(page, /docs works/);
  expect(stored(hushport, "docs").headers).toEqual({ Cookie: "s=crumb-2218", "X-Team": "blue" });

  await button(page, "Actions for docs").click();
  await page.getByRole("menuitem", { name: "Edit" }).click();
  await field(page, "URL").fill(other.url);
  await button(page, "Save").click();
  await page.locator("textarea[aria-label='Header 1 value']:focus").waitFor();
  expect(await page.getByRole("group", { name: "Headers" }).getByText("Enter it again").count()).toBe(2);
  expect(stored(hushport, "docs").url).toBe(server.url);

  await page.keyboard.type("s=crumb-7730");
  await button(page, "Remove X-Team").click();
  await save(page);
  expect([stored(hushport, "docs").url, stored(hushport, "docs").headers]).toEqual([
    other.url,
    { Cookie: "s=crumb-7730" },
  ]);
  await expectClean(page, { secrets: ["crumb-2218", "crumb-7730"] });
});

test("Replace the key says what was refused, and takes the new key from the keyboard alone", async () => {
  const intercept = ({ headers }, response) => headers["x-api-key"] !== "good-6104" && response.writeHead(401).end();
  await using server = await startOAuthServer({ intercept });
  await using hushport = new Hushport();
  await hushport.serve();
  const headers = { "X-Team": "blue", "X-Api-Key": "stale-3318" };
  await hushport.save({ id: "docs", transport: "http", url: server.url, headers });
  await hushport.api("POST", "connectors/test", { id: "docs" });
  await using page = await openApp(await browser(), hushport);
  await button(page, "Replace the key").press("Enter");
  await sees(page.getByRole("dialog"), "The server refused");
  await page.locator("textarea[aria-label='Header 2 value']:focus").waitFor();
  await expectAccessible(page);
  await page.keyboard.type("good-6104\n");
  await sees(page, /docs works/);
  expect(stored(hushport, "docs").headers).toEqual({ "X-Team": "blue", "X-Api-Key": "good-6104" });
  await expectClean(page, { secrets: ["stale-3318", "good-6104"] });
});

test("one Esc does not discard a key that was typed", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  await using page = await openApp(await browser(), hushport);
  const closed = () => page.getByRole("dialog").waitFor({ state: "detached" });
  await button(page, "Add connector").click();
  await field(page, "Id").press("Escape");
  await closed();

  await button(page, "Add connector").click();
  await button(page, "Add variable").click();
  await paste(field(page, "Variable 1 key"), "FOO=plum-7741");
  await page.keyboard.press("Escape");
  await sees(page, "Press Esc again");
  expect(await field(page, "Variable 1 key").inputValue()).toBe("FOO");
  await expectAccessible(page);

  await field(page, "Id").fill("notes");
  await page.getByText("Press Esc again").waitFor({ state: "detached" });
  await page.keyboard.press("Escape");
  await sees(page, "Press Esc again");
  await page.keyboard.press("Escape");
  await closed();
});
