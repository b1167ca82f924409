import { test } from "bun:test";
import { expectClean, openApp, sees, sharedBrowser } from "../support/browser.ts";
import { Hushport } from "../support/hushport.ts";
import { server, servers, startUpstream, tokens, write } from "./support.ts";

const browser = sharedBrowser();

test("the page says where a managed connector is declared and which source won, never the value", async () => {
  using upstream = await startUpstream();
  await using hushport = new Hushport({ HUSHPORT_MCP_TOKEN_A: "hush-variable" });
  const settings = write(hushport, "settings.yaml", servers(server("pool", "token_refs: [a, b]", upstream.url)));
  const file = write(hushport, "auth.yaml", tokens({ a: "hush-loser", b: "hush-file" }));
  await hushport.serve();
  await using page = await openApp(await browser(), hushport, "connectors/pool/details");
  for (const text of [settings, "environment variable HUSHPORT_MCP_TOKEN_A", `mcp.b.token in ${file}`]) {
    await sees(page, text);
  }
  await expectClean(page, { secrets: ["hush-variable", "hush-loser", "hush-file"] });
});
