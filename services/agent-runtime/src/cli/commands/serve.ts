import { resolve } from "node:path";
import { Option } from "commander";
import { asHushportError, HushportError } from "../../contracts/errors.ts";
import type { BackgroundKind, StartReport } from "../../control/background.ts";
import { choosePort } from "../../control/port.ts";
import type { ServeRequest } from "../../http/serve.ts";
import type { Cli, Register } from "../context.ts";
import { repeated } from "../usage.ts";

interface ServeOptions {
  readonly port?: string;
  readonly apiKeyFile?: string;
  readonly mcpServer?: readonly string[];
  readonly background?: BackgroundKind;
}

const LINGER_MS = 1_000;

/** Resolves at once, with the other runtime's address, when the home folder is served already. */
async function serveHome(request: Omit<ServeRequest, "lock">): Promise<string | undefined> {
  const { takeHome } = await import("../../control/take-home.ts");
  const lock = await takeHome(request.env);
  if ("url" in lock) return lock.url;
  const { serve } = await import("../../http/serve.ts");
  await serve({ ...request, lock }).finally(() => setTimeout(() => process.exit(), LINGER_MS).unref());
  return undefined;
}

async function serveInForeground(cli: Cli, options: ServeOptions): Promise<void> {
  const port = choosePort(cli.env, options.port);
  const other = await serveHome({
    env: cli.env,
    port,
    kind: "serve",
    flags: { port, apiKeyFile: options.apiKeyFile && resolve(options.apiKeyFile), mcpServers: options.mcpServer ?? [] },
    warn: (warning) => cli.note(`Warning: ${warning}`),
    onReady: (url) => cli.print({ url, pid: process.pid }, () => `Hushport is running at ${url}`),
  });
  if (other)
    throw new HushportError("conflict", `Hushport is already running at ${other}. Run \`hushport stop\` first.`);
}

async function serveInBackground(cli: Cli, kind: BackgroundKind, port?: string): Promise<void> {
  const warnings: string[] = [];
  const report = (message: StartReport): void => void (process.connected && process.send?.(message, () => undefined));
  const warn = (warning: string): void => void (process.connected && warnings.push(warning));
  const onReady = (): void => report({ warnings });
  try {
    if (await serveHome({ env: cli.env, port: choosePort(cli.env, port), kind, warn, onReady })) onReady();
  } catch (error) {
    report({ error: asHushportError(error).toJSON() });
    throw error;
  }
}

export const registerServe: Register = (program, cli) => {
  program
    .command("serve")
    .description("Run the runtime in the foreground")
    .option("--port <number>", "the port on 127.0.0.1; 0 picks a free one (default: HUSHPORT_PORT, or 4874)")
    .option("--api-key-file <file>", "the file to read in place of auth.yaml")
    .option("--mcp-server <NAME=URL>", "a managed connector; may be repeated", repeated)
    .addOption(new Option("--background <kind>").choices(["background", "restart"]).hideHelp())
    .action((options: ServeOptions) => {
      cli.requireLocal();
      return options.background
        ? serveInBackground(cli, options.background, options.port)
        : serveInForeground(cli, options);
    });
};
