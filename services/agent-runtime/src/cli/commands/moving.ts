import { HushportError } from "../../contracts/errors.ts";
import type { ImportRequest, SetupReport, SetupRequest } from "../../contracts/moving.ts";
import { knownAgent, knownAgents } from "../../moving/agent-table.ts";
import { describeImport, describeSetup, describeUninstall } from "../../moving/report-text.ts";
import type { Cli, Register } from "../context.ts";

type SetupOptions = Pick<SetupRequest, "move" | "merge" | "http" | "undo" | "dryRun">;

function caller({ env }: Cli): Required<Pick<ImportRequest, "env" | "cwd">> {
  const variables = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
  return { env: Object.fromEntries(variables), cwd: process.cwd() };
}

async function runImport(cli: Cli, files: string[], dryRun: boolean): Promise<void> {
  cli.requireLocal();
  const report = await cli.api("POST /api/agent/import", { ...caller(cli), files, dryRun });
  cli.print(report, () => describeImport(report, dryRun));
  const { problems, entries } = report;
  if (problems.length > 0) throw new HushportError("invalid-input", problems.map(({ message }) => message).join("\n"));
  if (entries.some(({ outcome }) => outcome === "failed") && !entries.some(({ id }) => id)) {
    throw new HushportError("invalid-input", "No server could be imported.");
  }
}

async function runSetup(cli: Cli, name: string, options: SetupOptions): Promise<void> {
  cli.requireLocal();
  const agent = knownAgent(name);
  const { move = false, merge = false, http = false, undo = false, dryRun = false } = options;
  if (move && !undo && !dryRun && cli.interactive) cli.note(`Importing and testing the servers of ${agent.title}...`);
  const report = await cli.api("POST /api/agent/setup", {
    ...caller(cli),
    agent: name,
    move,
    merge,
    http,
    undo,
    dryRun,
  });
  cli.print(report, () => describeSetup(agent.title, report, { undo, dryRun }));
}

async function connectorsOnlyHere(cli: Cli): Promise<string[]> {
  const { entries } = await cli.api("POST /api/agent/import", { ...caller(cli), dryRun: true });
  const { connectors } = await cli.api("GET /api/agent/connectors", {});
  const elsewhere = new Set(entries.filter(({ outcome }) => outcome === "exists").map(({ id }) => id));
  return connectors.filter(({ id, source }) => source === "user" && !elsewhere.has(id)).map(({ id }) => id);
}

async function runUninstall(cli: Cli): Promise<void> {
  cli.requireLocal();
  const { undoEverySetup } = await import("../../moving/setup/undo.ts");
  const { stopRuntime } = await import("../../control/stop.ts");
  const { undone, problems, home } = await undoEverySetup(cli.env);
  const onlyHere = await connectorsOnlyHere(cli).catch(() => undefined);
  await stopRuntime(cli.env);
  const report: { undone: SetupReport[]; onlyHere?: string[]; home: string } = { undone, onlyHere, home };
  cli.print({ ...report, problems }, () => describeUninstall(report));
  if (problems.length > 0) throw new HushportError("write-failed", problems.map(({ message }) => message).join("\n"));
}

export const registerMoving: Register = (program, cli) => {
  program
    .command("import [files...]")
    .description("Import servers from config files; with none, from every known agent")
    .option("--dry-run", "show a masked preview and save nothing")
    .action((files: string[], { dryRun = false }) => runImport(cli, files, dryRun));
  program
    .command("setup <agent>")
    .description("Point an agent's config at Hushport")
    .addHelpText("after", `\nAgents: ${knownAgents.map(({ name }) => name).join(", ")}`)
    .option("--move", "import its servers, and route each one that works through Hushport under its own name")
    .option("--merge", "with --move: remove those entries instead; the tools' names change")
    .option("--http", "write the URL and an agent token in place of the stdio bridge")
    .option("--undo", "put the config back as it was")
    .option("--dry-run", "show a masked diff and write nothing")
    .action((name: string, options: SetupOptions) => runSetup(cli, name, options));
  program
    .command("uninstall")
    .description("Undo every setup and stop the runtime; deletes no data")
    .action(() => runUninstall(cli));
};
