import { Command, Option } from "commander";
import { version } from "../contracts/version.ts";
import { registerActivity } from "./commands/activity.ts";
import { registerAdd } from "./commands/add.ts";
import { registerAgent } from "./commands/agent.ts";
import { registerCall } from "./commands/call.ts";
import { registerChanges } from "./commands/changes.ts";
import { registerConnectors } from "./commands/connectors.ts";
import { registerDiagnosis } from "./commands/diagnosis.ts";
import { registerLifecycle } from "./commands/lifecycle.ts";
import { registerMoving } from "./commands/moving.ts";
import { registerOpen } from "./commands/open.ts";
import { registerSecret } from "./commands/secret.ts";
import { registerServe } from "./commands/serve.ts";
import { registerSignIn } from "./commands/sign-in.ts";
import { registerStdio } from "./commands/stdio.ts";
import type { Register } from "./context.ts";
import type { Invocation } from "./invocation.ts";
import { usageError } from "./usage.ts";

const groups: Readonly<Record<string, readonly Register[]>> = {
  "Runtime:": [registerOpen, registerServe, registerLifecycle, registerDiagnosis],
  "Connectors:": [registerAdd, registerConnectors, registerCall, registerSignIn, registerChanges, registerSecret],
  "Agents:": [registerMoving, registerAgent, registerActivity, registerStdio],
};

export const commandsOf = (command: Command): Command[] => [command, ...command.commands.flatMap(commandsOf)];

export function createProgram(cli: Invocation): Command {
  const program = new Command("hushport")
    .description("One local gateway for all your MCP servers. With no command, it opens the app.")
    .version(version, "-v, --version", "print the version")
    .addOption(new Option("--json", "print one JSON value on stdout"))
    .addOption(new Option("--url <url>", "aim at another runtime, with HUSHPORT_ADMIN_TOKEN"))
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => undefined })
    .on("option:json", () => Object.assign(cli, { json: true }))
    .on("option:url", (url: string) => Object.assign(cli, { url }));
  for (const [heading, registers] of Object.entries(groups)) {
    program.commandsGroup(heading);
    for (const register of registers) register(program, cli);
  }
  for (const command of commandsOf(program)) {
    command.exitOverride((error) => {
      throw error.exitCode === 0 ? error : usageError(command, error);
    });
  }
  return program;
}
