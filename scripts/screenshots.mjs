import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { parseArgs } from "node:util";
import { madeUpSecret } from "../bench/support/echo.mjs";
import { Hushport } from "../bench/support/hushport.mjs";
import { startOAuthServer } from "../tests/regression/fixtures/oauth-server.mjs";
import { launchChromium } from "./support/browser.mjs";
import { root } from "./support/run.mjs";

const { all } = parseArgs({ options: { all: { type: "string" } } }).values;

const local = (id, name, command, more) => ({ id, name, transport: "stdio", command, ...more });
const remote = (id, name, url, more) => ({ id, name, transport: "http", url, ...more });

const demoConnectors = (guardedUrl) => [
  local("everything", "Everything", "mcp-server-everything", { env: { API_KEY: madeUpSecret(), REGION: "eu-west-1" } }),
  local("files", "Project files", "mcp-server-filesystem", { args: ["."] }),
  local("memory", "Memory", "mcp-server-memory"),
  remote("tracker", "Issue tracker", guardedUrl),
  local("notes", "Team notes", "mcp-server-filesystem", { args: ["notes"], shared: true }),
  local("postgres", "Postgres", "postgres-mcp", { args: ["${DSN}"], env: { DSN: "" }, needs: ["DSN"], enabled: false }),
  remote("docs", "Docs search", "https://docs.example.com/mcp", {
    headers: { Authorization: `Bearer ${madeUpSecret()}` },
    enabled: false,
  }),
];

function furnish(home) {
  for (const folder of ["notes", ".cursor", ".codex"]) mkdirSync(join(home, folder));
  const mcpServers = {
    knowledge: { command: "mcp-server-memory", env: { MEMORY_KEY: madeUpSecret() } },
    drafts: { command: "mcp-server-filesystem", args: ["notes", "."] },
  };
  writeFileSync(join(home, ".cursor/mcp.json"), JSON.stringify({ mcpServers }, null, 2));
  writeFileSync(join(home, ".codex/config.toml"), 'model = "example"\n');
}

async function makeCalls(hushport) {
  const client = await hushport.connect({
    token: await hushport.addAgent("reviewer", { allow: ["everything", "memory"] }),
  });
  for (let turn = 0; turn < 40; turn++) {
    const name = ["everything__echo", "memory__read_graph", "everything__get-tiny-image"][turn % 3];
    await client.request("tools/call", { name, arguments: turn % 9 ? { message: "hello" } : {} });
  }
}

async function shootEveryScreen(page, url, shoot) {
  const click = (name) => page.getByRole("button", { name, exact: true }).first().click();
  const visit = (route) => page.goto(`${url}/#/${route}`);
  const screens = {
    connectors: () => visit("connectors"),
    add: () => click("Add connector"),
    tools: () =>
      visit("connectors/everything")
        .then(() => page.getByRole("textbox", { name: "message" }).fill("Hello"))
        .then(() => click("Run")),
    edit: () => click("Edit"),
    resources: () => visit("connectors/everything/resources"),
    log: () => visit("connectors/everything/log"),
    details: () => visit("connectors/everything/details"),
    agents: () => visit("agents"),
    connect: () => click("Connect"),
    activity: () => visit("activity"),
    import: () => visit("import"),
    "first-connect": () => click("Skip to agents"),
  };
  for (const [name, open] of Object.entries(screens)) {
    await open();
    await shoot(name);
    await page.keyboard.press("Escape");
  }
}

const guarded = await startOAuthServer({ guardAll: true });
const hushport = new Hushport(demoConnectors(guarded.url));
hushport.env.PATH = [join(root, "node_modules/.bin"), process.env.PATH].join(delimiter);
furnish(hushport.env.HOME);
const browser = await launchChromium();

async function withPage(options, work) {
  const page = await browser.newPage(options);
  await page.goto((await hushport.api("POST", "session/link", {})).url);
  await page.getByText("Needs sign-in").waitFor();
  await work(page);
  await page.close();
}

try {
  await hushport.start();
  for (const id of ["everything", "files", "memory", "notes", "tracker"]) {
    await hushport.fetch("POST", "connectors/test", { id });
  }
  await makeCalls(hushport);
  await withPage({ viewport: { width: 1180, height: 600 }, deviceScaleFactor: 2, colorScheme: "dark" }, (page) =>
    page.screenshot({ path: join(root, "docs/images/connectors.png") }),
  );
  for (const [colorScheme, width] of all
    ? [
        ["light", 1280],
        ["dark", 1280],
        ["light", 800],
      ]
    : []) {
    await withPage({ viewport: { width, height: 760 }, colorScheme }, (page) =>
      shootEveryScreen(page, hushport.url, async (name) => {
        await page.waitForFunction(() => !document.querySelector("[aria-label=Loading], [role=progressbar]"));
        await page.screenshot({ path: join(all, `${name}-${colorScheme}-${width}.png`), animations: "disabled" });
      }),
    );
  }
} finally {
  await Promise.all([browser.close(), hushport.stop(), guarded[Symbol.asyncDispose]()]);
}
