import { launchChromium } from "../scripts/support/browser.mjs";
import { echo, echoConnectors } from "./support/echo.mjs";
import { withHushport } from "./support/hushport.mjs";
import { median, timed } from "./support/measure.mjs";

const screens = [
  { name: "Connectors", route: "connectors", shows: "[role=listitem] [role=switch]", types: "s1 echo" },
  { name: "Tools and playground", route: "connectors/s0", shows: "[aria-label=Playground] button", types: "tool 12" },
  { name: "Agents", route: "agents", shows: "tbody [role=switch]" },
  { name: "Activity", route: "activity", shows: "[role=cell]", types: "echo" },
  { name: "Import", route: "import", shows: "h2:text('No servers found')" },
];

/** Milliseconds from the start of a full page load until the screen's data is on it. */
async function load(page, url, { route, shows }) {
  await page.goto("about:blank");
  return timed(async () => {
    await page.goto(`${url}/#/${route}`, { waitUntil: "commit" });
    await page.waitForSelector(shows);
  });
}

/** The longest wait from a key's press to the frame after it. */
async function slowestKey(page, text) {
  await page.getByRole("searchbox").focus();
  await page.evaluate(() => {
    window.waits = [];
    addEventListener("keydown", ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => window.waits.push(performance.now() - timeStamp))),
    );
  });
  await page.keyboard.type(text, { delay: 80 });
  await page.waitForFunction((keys) => window.waits.length >= keys, text.length);
  return Math.max(...(await page.evaluate(() => window.waits)));
}

function measure(browser, { connectors, toolsEach, agents, calls }, rounds) {
  return withHushport({ connectors: echoConnectors(connectors, toolsEach) }, async (hushport) => {
    const token = await hushport.addAgent("agent-0");
    for (let n = 1; n < agents; n++) await hushport.addAgent(`agent-${n}`);
    await hushport.fillCatalogue(token, connectors * toolsEach);
    const call = echo(await hushport.connect({ token }), "s0__");
    for (let n = 0; n < calls; n++) await call(n);
    await hushport.restart();

    const page = await browser.newPage();
    await page.goto((await hushport.api("POST", "session/link", {})).url);
    await page.waitForURL(/#\/connectors/);
    const rows = [];
    for (const screen of screens) {
      const loads = [];
      while (loads.length < rounds) loads.push(await load(page, hushport.url, screen));
      rows.push([screen.name, median(loads), screen.types ? await slowestKey(page, screen.types) : ""]);
    }
    await page.close();
    return rows;
  });
}

export async function run({ quick, table }) {
  const sizes = [
    { connectors: 20, toolsEach: 50, agents: 5, calls: 500 },
    { connectors: 200, toolsEach: 50, agents: 50, calls: 5000 },
    { connectors: 1, toolsEach: 10_000, agents: 50, calls: 5000 },
  ];
  const browser = await launchChromium();
  try {
    for (const size of quick ? sizes.slice(0, 1) : sizes) {
      const title = `Screens: ${size.connectors} x ${size.toolsEach} tools, ${size.agents} agents, ${size.calls} calls`;
      table(title, [["Screen", "Page load, ms", "Slowest key, ms"], ...(await measure(browser, size, quick ? 1 : 5))]);
    }
  } finally {
    await browser.close();
  }
}
