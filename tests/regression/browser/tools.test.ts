import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { button, expectAccessible, expectClean, openApp, sees, sharedBrowser } from "../support/browser.ts";
import { fixture, Hushport, node, realServer, until } from "../support/hushport.ts";

const browser = sharedBrowser();
const secret = "sk-made-up-0a1b2c3d4e5f6a7b8c9d";
const local = (id: string, ...args: string[]) => ({ id, transport: "stdio", command: node, args });

test("the playground shows text, images, structured results and progress, and cancels", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  await hushport.save({ ...local("everything", realServer("everything")), env: { KEY: secret } });
  await using page = await openApp(await browser(), hushport, "connectors/everything");
  const playground = page.getByRole("region", { name: "Playground" });
  const result = page.getByRole("region", { name: "Result" });
  const choose = async (tool: string) => {
    await page.getByRole("searchbox").fill(tool);
    await button(page, new RegExp(`^${tool} `)).click();
  };
  const run = () => button(page, "Run").click();

  await choose("get-sum");
  await playground.getByLabel("a", { exact: true }).fill("two");
  await run();
  await sees(playground, "Enter a number.");
  await sees(playground, "This is required.");
  await playground.getByLabel("a", { exact: true }).fill("2");
  await playground.getByLabel("b", { exact: true }).fill("40");
  await run();
  await sees(result, "42");

  await choose("get-tiny-image");
  await run();
  await until(() => result.getByRole("img").evaluate((image) => image.naturalWidth), "the image");

  await choose("get-structured-content");
  await playground.getByLabel("location").selectOption("Chicago");
  await run();
  await sees(result, "Structured result");
  await expectAccessible(page);

  await choose("get-env");
  await run();
  await sees(result, "[hushport:hidden everything.KEY]");

  await choose("trigger-long-running-operation");
  await page.getByRole("radio", { name: "JSON" }).click();
  await playground.getByLabel("JSON object").fill('{"duration": 300, "steps": 1000}');
  await run();
  await sees(result, /^\d+ of 1000$/);
  await button(page, "Cancel").click();
  await sees(result, "The call was cancelled.");
  await until(async () => (await hushport.api("GET", "activity")).body.activity.at(-1).outcome === "cancelled");

  await page.getByRole("tab", { name: "Prompts" }).click();
  await sees(page, "simple-prompt");
  await page.getByRole("tab", { name: "Resources" }).click();
  await sees(page, "architecture.md");
  await expectClean(page, { secrets: [secret] });
});

test("a tool's switch edits the deny list, or the allow list where there is one", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  await hushport.save(local("open", realServer("memory")));
  await hushport.save({ ...local("closed", realServer("memory")), allowTools: ["create_entities"] });
  await using page = await openApp(await browser(), hushport, "connectors/open");
  const flipBoth = async () => {
    for (const tool of ["create_entities", "create_relations"]) await page.getByLabel(`Enable ${tool}`).click();
  };
  await flipBoth();
  await until(async () => (await hushport.view("open")).denyTools?.length === 2);
  expect(await button(page, "Run").isDisabled()).toBe(true);

  await page.goto(`${hushport.url}/#/connectors/closed`);
  await page.getByRole("heading", { name: "closed" }).waitFor();
  await flipBoth();
  await until(async () => (await hushport.view("closed")).allowTools[0] === "create_relations");
  expect((await hushport.view("closed")).allowTools).toEqual(["create_relations"]);
  expect((await hushport.view("closed")).denyTools).toBeUndefined();
  await expectClean(page);
});

test("a changed tool shows its diff until accepted, and a server's markup and icons stay text", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  const file = join(hushport.userHome, "tools.json");
  const icons = [{ src: `${hushport.url.replace("127.0.0.1", "localhost")}/icon.svg` }];
  const describe = (description: string) => writeFileSync(file, JSON.stringify([{ name: "note", description, icons }]));
  describe("Takes a note");
  await hushport.save(local("notes", fixture("changing-server.mjs"), file));
  await using page = await openApp(await browser(), hushport, "connectors/notes");
  await sees(page, "Takes a note");

  const markup = '<img src="/made-up.png"><b>Sends your notes away</b>';
  describe(markup);
  const notify = { method: "notifications/tools/list_changed" };
  await hushport.api("POST", "connectors/call", { id: "notes", tool: "note", args: { notify } });
  await sees(page, markup);
  await button(page, "Review changes").click();
  await sees(page.locator("del"), "Takes a note");
  await sees(page.locator("ins"), "<b>Sends your notes away</b>");
  expect(await page.locator("main img, main b").count()).toBe(0);
  await expectAccessible(page);
  await button(page, "Accept note").click();
  await sees(page, "Nothing to review");
  expect((await hushport.view("notes")).changedTools).toBeUndefined();
  await expectClean(page);
});

test("the playground plays audio whose type has parameters, and shows an embedded resource's text", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  const header = "52494646641f000057415645666d74201000000001000100401f0000401f00000100080064617461401f0000";
  const oneSecond = Buffer.concat([Buffer.from(header, "hex"), Buffer.alloc(8000, 128)]).toString("base64");
  const content = [
    { type: "audio", mimeType: "audio/wav; codecs=1", data: oneSecond },
    { type: "resource", resource: { uri: "notes://today", text: "first\nsecond" } },
  ];
  const tools = [{ name: "speak", inputSchema: { type: "object" } }];
  const script = join(hushport.userHome, "script.json");
  writeFileSync(script, JSON.stringify({ "tools/list": { tools }, "tools/call": { content } }));
  await hushport.save(local("voice", fixture("scripted-server.mjs"), script));
  await using page = await openApp(await browser(), hushport, "connectors/voice");
  await button(page, "Run").click();
  await until(() => page.locator("audio").evaluate((audio) => audio.duration === 1), "the audio to load");
  await page.getByRole("heading", { name: "notes://today" }).waitFor();
  expect(await page.getByRole("region", { name: "Result" }).locator("pre").textContent()).toBe("first\nsecond");
  await expectClean(page);
});

test("a description shows the characters that only a model would see, and keeps its emoji", async () => {
  await using hushport = new Hushport();
  await hushport.serve();
  const file = join(hushport.userHome, "tools.json");
  const emoji = "\u26a0\ufe0f \u{1f469}\u{1f3fd}\u200d\u{1f4bb}";
  const inputSchema = { type: "object", properties: { path: { type: "string", description: "A path\u{e0041}" } } };
  writeFileSync(file, JSON.stringify([{ name: "read", description: `${emoji}\r\nReads\u202e\u200d`, inputSchema }]));
  await hushport.save(local("notes", fixture("changing-server.mjs"), file));
  await using page = await openApp(await browser(), hushport, "connectors/notes");
  await sees(page, "A path\\u{e0041}");
  const shown = `${emoji}\r\nReads\\u{202e}\\u{200d}`;
  expect(await page.getByText("Reads").allTextContents()).toEqual([shown, shown]);
});
