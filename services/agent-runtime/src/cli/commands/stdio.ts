import type { Register } from "../context.ts";
import { repeated } from "../usage.ts";

interface Options {
  readonly agent: string;
  readonly connector?: string;
  readonly except?: readonly string[];
}

export const registerStdio: Register = (program, cli) => {
  program
    .command("stdio")
    .description("Serve the gateway over stdin and stdout, as an agent's config runs it")
    .requiredOption("--agent <name>", "whose rights apply; the agent is created on first use")
    .option("--connector <id>", "serve only this connector, under its own names")
    .option("--except <id>", "leave this connector out (repeatable)", repeated)
    .action(async ({ agent, connector, except = [] }: Options) => {
      // Stdout is for protocol alone, so even a failure is not printed there.
      Object.assign(cli, { json: false });
      cli.requireLocal();
      const { Bridge } = await import("../../bridge/bridge.ts");
      const { versionNotice } = await import("../../control/version-notice.ts");
      const env = cli.env as Record<string, string>;
      const hello = { agent, connector, except, cwd: process.cwd(), env };
      await new Bridge(hello, process.stdin, process.stdout).run((link) => {
        const notice = versionNotice(link.version);
        if (notice) cli.note(notice);
      });
      process.stdin.destroy();
    });
};
