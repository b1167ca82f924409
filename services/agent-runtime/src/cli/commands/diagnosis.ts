import type { LogLine } from "../../contracts/catalogue.ts";
import { HushportError } from "../../contracts/errors.ts";
import { runtimeGone } from "../../control/runtime-link.ts";
import type { Cli, Register } from "../context.ts";
import { counted } from "../terminal.ts";

const describeLine = ({ time, id, text }: LogLine): string => `${time} ${id} ${text}`;

async function showLogs(cli: Cli, id: string | undefined): Promise<void> {
  const log = await cli.api("GET /api/agent/logs", { id });
  cli.print(log, () => log.lines.map(describeLine).join("\n"));
  if (log.lines.length === 0) cli.note("Nothing has been logged yet.");
}

async function followLogs(cli: Cli, id: string | undefined): Promise<void> {
  const show = (line: LogLine): void => cli.print(line, () => describeLine(line));
  let shownAtStart = new Set<string>();
  for await (const event of cli.stream("GET /api/agent/events", {})) {
    if (event.type === "hello") {
      const { lines } = await cli.api("GET /api/agent/logs", { id });
      shownAtStart = new Set(lines.map(describeLine));
      lines.forEach(show);
    } else if (event.type === "log") {
      event.lines.filter((line) => (id ?? line.id) === line.id && !shownAtStart.has(describeLine(line))).forEach(show);
    }
  }
  throw runtimeGone();
}

async function doctor(cli: Cli): Promise<void> {
  const { examine } = await import("../doctor/examine.ts");
  const findings = await examine(cli);
  const problems = findings.filter(({ level }) => level === "problem").length;
  const rows = findings.map(({ level, subject, message }) => [level, subject, message]);
  cli.print({ ok: problems === 0, findings }, () => cli.table(rows));
  if (problems > 0) throw new HushportError("server-error", `Found ${counted(problems, "problem")}.`);
}

export const registerDiagnosis: Register = (program, cli) => {
  program
    .command("doctor")
    .description("Check files, permissions, the port, PATH and every connector; exits 1 on a problem")
    .action(() => doctor(cli));
  program
    .command("logs [id]")
    .description("Show what one connector's server, or every one, has logged")
    .option("-f, --follow", "keep printing new lines; with --json, one value a line")
    .action((id: string | undefined, { follow }: { follow?: boolean }) => (follow ? followLogs : showLogs)(cli, id));
};
