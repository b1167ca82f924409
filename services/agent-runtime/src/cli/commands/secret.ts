import type { Command } from "commander";
import { HushportError } from "../../contracts/errors.ts";
import { invalidReference, isReference } from "../../managed/references.ts";
import type { TokenFile } from "../../managed/token-file.ts";
import type { Cli, Register } from "../context.ts";

interface Options {
  readonly apiKeyFile?: string;
}

async function chooseFile(cli: Cli, { apiKeyFile }: Options): Promise<TokenFile> {
  return (await import("../../managed/token-file.ts")).TokenFile.choose(cli.env, apiKeyFile);
}

async function reportChange(cli: Cli, file: TokenFile, ref: string, summary: string): Promise<void> {
  const restartNeeded = await cli.isRuntimeUp();
  const advice = restartNeeded ? "\nThe runtime has not read this. Run `hushport restart`." : "";
  cli.print({ ok: true, ref, file: file.path, restartNeeded }, () => summary + advice);
  const variable = file.overrideOf(ref);
  if (variable) cli.note(`${variable} wins over the file wherever it is set.`);
}

export const registerSecret: Register = (program, cli) => {
  const secret = program.command("secret").description("Edit the tokens that settings.yaml refers to");
  const command = (usage: string, description: string): Command =>
    secret.command(usage).description(description).option("--api-key-file <file>", "another file than the runtime's");

  command("set <ref>", "Save a token, from a hidden prompt or stdin")
    // The parser's own refusals would repeat a token that was typed as an argument.
    .allowExcessArguments()
    .allowUnknownOption()
    .action(async (ref: string, options: Options, { args }: Command) => {
      cli.requireLocal();
      if (args.length > 1 || ref.includes("=")) {
        throw new HushportError("usage", "Give the reference alone. The token comes from a hidden prompt or stdin.");
      }
      if (!isReference(ref)) throw invalidReference();
      const file = await chooseFile(cli, options);
      await file.set(ref, await cli.askSecret(`Token for ${ref}`));
      await reportChange(cli, file, ref, `Saved ${ref} in ${file.path}.`);
    });

  command("remove <ref>", "Delete a token").action(async (ref: string, options: Options) => {
    cli.requireLocal();
    if (!isReference(ref)) throw invalidReference();
    const file = await chooseFile(cli, options);
    await file.remove(ref);
    await reportChange(cli, file, ref, `Removed ${ref} from ${file.path}.`);
  });

  command("list", "List the references, without their tokens").action(async (options: Options) => {
    cli.requireLocal();
    const file = await chooseFile(cli, options);
    const secrets = await file.list();
    const rows = secrets.map(({ ref, problem, overriddenBy }) => [
      ref,
      [problem ?? "set", ...(overriddenBy ? [`${overriddenBy} wins`] : [])].join("; "),
    ]);
    cli.print({ file: file.path, secrets }, () =>
      rows.length > 0
        ? `${file.path}\n${cli.table([["REF", "TOKEN"], ...rows])}`
        : `${file.path} holds no token. Add one with \`hushport secret set REF\`.`,
    );
  });
};
