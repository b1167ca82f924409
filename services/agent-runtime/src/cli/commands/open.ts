import type { Register } from "../context.ts";

export const registerOpen: Register = (program, cli) => {
  program
    .command("open")
    .description("Open the app, signed in, starting the runtime if needed")
    .option("--no-browser", "only print the link")
    .action(async ({ browser }: { browser: boolean }) => {
      const link = new URL((await cli.api("POST /api/agent/session/link", {})).url);
      const origin = cli.remote ? (await cli.findRuntime())?.url : link.origin;
      const url = `${origin}/${link.hash}`;
      cli.print({ url }, () => url);
      if (browser) await cli.openBrowser(url);
    });
};
