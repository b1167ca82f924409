import { HushportError } from "../../contracts/errors.ts";
import type { RuntimeStatus } from "../../contracts/runtime.ts";
import { control } from "../../control/api-client.ts";
import { choosePort } from "../../control/port.ts";
import { ensureRuntime } from "../../control/runtime-link.ts";
import { versionNotice } from "../../control/version-notice.ts";
import { resolvePaths } from "../../storage/paths.ts";
import type { Cli, Register } from "../context.ts";

function printStatus(cli: Cli, status: RuntimeStatus): void {
  const { version, url, pid, home } = status;
  cli.print({ running: true, ...status }, () => `Hushport ${version} is running at ${url} (pid ${pid}, ${home})`);
}

async function status(cli: Cli): Promise<void> {
  const link = await cli.findRuntime();
  if (!link) {
    cli.print({ running: false }, () => "");
    throw new HushportError("runtime-unavailable", "Hushport is not running. Start it with `hushport open`.");
  }
  const current = await control(link, "GET /runtime/status");
  printStatus(cli, current);
  const notice = versionNotice(current.version);
  if (notice) cli.note(notice);
}

async function stop(cli: Cli): Promise<boolean> {
  const remote = cli.remote && (await cli.findRuntime());
  if (remote) return Boolean(await control(remote, "POST /runtime/stop"));
  const { stopRuntime } = await import("../../control/stop.ts");
  return stopRuntime(cli.env);
}

async function checkFiles({ env }: Cli): Promise<void> {
  const paths = resolvePaths(env);
  const { loadManaged } = await import("../../managed/load-managed.ts");
  const { checkStores } = await import("../../http/check-stores.ts");
  await loadManaged({ env, paths, kind: "restart" });
  await checkStores(paths);
}

async function restart(cli: Cli): Promise<void> {
  const link = await cli.findRuntime();
  if (link && (cli.remote || (await control(link, "GET /runtime/status")).foreground)) {
    const restarted = await control(link, "POST /runtime/restart");
    if (versionNotice(restarted.version)) cli.note("`serve` kept its process. End it and run it again to update it.");
    return printStatus(cli, restarted);
  }
  const keepsPort = link && (choosePort(cli.env) === 0 || !cli.env.HUSHPORT_PORT);
  const port = keepsPort ? new URL(link.url).port : undefined;
  if (link) await checkFiles(cli);
  await stop(cli);
  const started = await ensureRuntime(cli.env, {
    kind: "restart",
    port,
    warn: (warning) => cli.note(`Warning: ${warning}`),
  });
  printStatus(cli, await control(started, "GET /runtime/status"));
}

export const registerLifecycle: Register = (program, cli) => {
  program
    .command("status")
    .description("Say whether the runtime is running; exits 1 when it is not")
    .action(() => status(cli));
  program
    .command("stop")
    .description("Stop the runtime and every server that it started")
    .action(async () => {
      const stopped = await stop(cli);
      cli.print({ stopped }, () => (stopped ? "Hushport has stopped." : "Hushport was not running."));
    });
  program
    .command("restart")
    .description("Restart the runtime, reading its files again")
    .action(() => restart(cli));
};
