import { CommanderError } from "commander";
import { asHushportError, type ErrorCode } from "../contracts/errors.ts";
import { Invocation } from "./invocation.ts";
import { createProgram } from "./program.ts";
import { withDefaultCommand } from "./usage.ts";

const exitCodes: Partial<Record<ErrorCode, number>> = { usage: 2, "auth-required": 3 };

const cli = new Invocation({ ...process.env });

function fail(thrown: unknown): void {
  if (thrown instanceof CommanderError) return;
  const error = asHushportError(thrown);
  if (cli.json && !cli.hasPrinted) cli.print({ error }, String);
  cli.note(error.message);
  process.exitCode = exitCodes[error.code] ?? 1;
}

// A reader that has had enough, such as `head`, is no failure, and must not end a `serve`.
const isServing = process.argv[2] === "serve";
process.stdout.on("error", () => isServing || process.exit());
process.stderr.on("error", () => undefined);

createProgram(cli)
  .parseAsync(withDefaultCommand(process.argv.slice(2)), { from: "user" })
  .catch(fail);
