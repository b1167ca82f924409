import type { Command, CommanderError } from "commander";
import { HushportError } from "../contracts/errors.ts";

export const fullName = (command: Command): string =>
  command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();

/** Commander's own wording is kept only where it quotes nothing that was typed. */
function reasonFor(command: Command, { code, message }: CommanderError): string {
  const suggestion = /\n\((Did you mean [^\n]*\?)\)$/.exec(message)?.[1] ?? "";
  switch (code) {
    case "commander.missingArgument":
    case "commander.optionMissingArgument":
    case "commander.missingMandatoryOptionValue":
    case "commander.conflictingOption":
      return `${message.replace(/^error: (.)/, (_all, first: string) => first.toUpperCase())}.`;
    case "commander.unknownOption":
      return `Unknown option. ${command.name() === "add" ? "A server's own command goes after --. " : ""}${suggestion}`;
    case "commander.unknownCommand":
      return `Unknown command. ${suggestion}`;
    case "commander.excessArguments":
      return "Too many arguments.";
    case "commander.help":
      return "Name a command.";
    default:
      return `${/^error: option '(--?[^']+)'/.exec(message)?.[1] ?? "An argument"} does not take that value.`;
  }
}

export function usageError(command: Command, error: CommanderError): HushportError {
  return new HushportError("usage", `${reasonFor(command, error).trim()} See \`${fullName(command)} --help\`.`);
}

export const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

/** The command that `hushport` alone, or with options only, stands for. */
export function withDefaultCommand(args: readonly string[]): string[] {
  const isBare = args.every((arg, at) => /^--(json|no-browser|url(=|$))/.test(arg) || args[at - 1] === "--url");
  return isBare ? ["open", ...args] : [...args];
}
