import type { CallOutcome, CallRequest, Progress } from "../../contracts/catalogue.ts";
import type { JsonObject } from "../../contracts/common.ts";
import { asHushportError, HushportError } from "../../contracts/errors.ts";
import { runtimeGone } from "../../control/runtime-link.ts";
import type { Cli, Register } from "../context.ts";
import { failureOf } from "../outcomes.ts";
import { resultText } from "../result-text.ts";
import { parseInput, splitPairs, typedArguments } from "../tool-arguments.ts";

interface CallOptions {
  readonly input?: string;
  readonly browser: boolean;
}

const MOST_SIGN_INS = 3;

const describeProgress = ({ progress, total, message }: Progress): string =>
  `${progress}${total === undefined ? "" : `/${total}`} ${message ?? ""}`.trimEnd();

async function send(cli: Cli, request: CallRequest): Promise<CallOutcome> {
  for await (const line of cli.stream("POST /api/agent/connectors/call/stream", request)) {
    if ("ok" in line) return line;
    cli.note(describeProgress(line));
  }
  throw runtimeGone();
}

async function schemaOf(cli: Cli, id: string, tool: string): Promise<JsonObject | undefined> {
  const { tools } = await cli.api("GET /api/agent/connectors/catalogue", { id });
  return tools.find(({ name }) => name === tool)?.inputSchema;
}

function asOutcome(thrown: unknown): CallOutcome {
  const error = asHushportError(thrown);
  if (error.code === "usage") throw error;
  return { ok: false, error: error.toJSON() };
}

async function call(cli: Cli, target: string, words: readonly string[], options: CallOptions): Promise<void> {
  const [, id, tool] = /^([^.]+)\.(.+)$/s.exec(target) ?? [];
  if (!id || !tool) throw new HushportError("usage", "Name the tool as ID.TOOL. Run `hushport tools` to list them.");
  const input = parseInput(options.input);
  const pairs = splitPairs(words);
  const attempt = async (): Promise<CallOutcome> => {
    const typed = pairs.length > 0 ? typedArguments(pairs, await schemaOf(cli, id, tool)) : {};
    return send(cli, { id, tool, args: { ...input, ...typed } });
  };

  let outcome = await attempt().catch(asOutcome);
  for (let signIns = 0; !outcome.ok && outcome.error.code === "auth-required" && signIns < MOST_SIGN_INS; signIns++) {
    const { signIn } = await import("../sign-in-flow.ts");
    await signIn(cli, { id }, { browser: options.browser });
    outcome = await attempt().catch(asOutcome);
  }

  const result = outcome.ok ? outcome.result : {};
  cli.print(outcome, () => resultText(result));
  if (!outcome.ok) throw failureOf(outcome.error);
  if (result.isError) throw new HushportError("server-error", "The tool reported an error.");
}

export const registerCall: Register = (program, cli) => {
  program
    .command("call")
    .description("Call a tool and print its result, signing in if the server asks")
    .argument("<id.tool>", "as `hushport tools` lists it")
    .argument("[key=value...]", "arguments, typed by the tool's schema")
    .option("--input <json>", "arguments as one JSON object; key=value adds to it")
    .option("--no-browser", "only print a sign-in's link")
    .action((target: string, words: string[], options: CallOptions) => call(cli, target, words, options));
};
