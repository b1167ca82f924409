import { HushportError } from "../../contracts/errors.ts";
import type { Cli, Register } from "../context.ts";
import { parseServer, parseSettings, type Setting } from "../new-connector.ts";
import { describeTest, failureOf } from "../outcomes.ts";
import { repeated } from "../usage.ts";

interface AddOptions {
  readonly env?: readonly string[];
  readonly header?: readonly string[];
  readonly passEnv?: readonly string[];
  readonly name?: string;
  readonly cwd?: string;
  readonly shared?: boolean;
  readonly replace?: boolean;
}

async function askForValues(cli: Cli, keys: readonly string[]): Promise<string[]> {
  const values: string[] = [];
  if (keys.length > 1 && !process.stdin.isTTY) values.push(...(await cli.askSecret("Values")).split(/\r?\n/));
  else for (const key of keys) values.push(await cli.askSecret(`Value of ${key}`));
  if (values.length === keys.length && !values.includes("")) return values;
  throw new HushportError("usage", "Each bare --env or --header needs a value: type it, or pipe in one line for each.");
}

async function fillIn(
  cli: Cli,
  settings: readonly Setting[],
): Promise<Record<Setting["location"], Record<string, string>>> {
  const bare = settings.filter(({ value }) => value === undefined);
  const asked = await askForValues(
    cli,
    bare.map(({ key }) => key),
  );
  const at = (location: Setting["location"]): Record<string, string> =>
    Object.fromEntries(
      settings
        .filter((setting) => setting.location === location)
        .map((setting) => [setting.key, setting.value ?? asked[bare.indexOf(setting)] ?? ""]),
    );
  return { env: at("env"), headers: at("headers") };
}

async function add(cli: Cli, id: string, words: readonly string[], options: AddOptions): Promise<void> {
  const { name, shared, passEnv, replace } = options;
  const server = parseServer(words, options.cwd, cli.remote ? undefined : process.cwd());
  const settings = parseSettings(options.env, options.header);
  const { connectors } = await cli.api("GET /api/agent/connectors", {});
  if (!replace && connectors.some((view) => view.id === id && view.source === "user")) {
    throw new HushportError(
      "exists",
      `${id} exists already. Add --replace to overwrite it; its secrets would be lost.`,
    );
  }
  const connector = { id, name, shared, passEnv, ...server, ...(await fillIn(cli, settings)) };
  await cli.api("POST /api/agent/connectors", { ...connector, revision: replace ? undefined : 0 });
  cli.note(`Saved ${id}. Testing it…`);
  const test = await cli.api("POST /api/agent/connectors/test", { id });
  cli.print({ ...(await cli.api("GET /api/agent/connectors", {})), test }, () => describeTest(id, test));
  if (!test.ok) throw failureOf(test.error);
}

export const registerAdd: Register = (program, cli) => {
  program
    .command("add")
    .description("Save a connector and test it")
    .usage("<id> <url> [options]\n       hushport add <id> [options] -- <command> [args...]")
    .argument("<id>", "lower-case letters, digits, - and _")
    .argument("<server...>", "a URL, or a command and its arguments after --")
    .option("-H, --header <header>", "'Name: value'; a bare Name asks for the value unseen, or reads stdin", repeated)
    .option("-e, --env <variable>", "KEY=VALUE; a bare KEY asks for the value unseen, or reads stdin", repeated)
    .option("--pass-env <name>", "a variable that the server inherits", repeated)
    .option("--name <name>", "the name shown in the app")
    .option("--cwd <folder>", "the folder that the command runs in")
    .option("--shared", "one connection for all agents")
    .option("--replace", "overwrite a connector with this id, and its secrets")
    .action((id: string, words: string[], options: AddOptions) => add(cli, id, words, options));
};
