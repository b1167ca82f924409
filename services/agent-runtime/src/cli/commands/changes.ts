import type { ConnectorView } from "../../connector-contract.ts";
import { HushportError } from "../../contracts/errors.ts";
import type { ToolChange } from "../../contracts/tool-review.ts";
import type { Cli, Register } from "../context.ts";

interface Options {
  readonly accept?: boolean;
  readonly only?: string;
  readonly hold?: boolean;
}

const SIGNS = { same: " ", added: "+", removed: "-" };
const CONTEXT_LINES = 3;

function describeChange(id: string, { tool, kind, held, digest, diff }: ToolChange): string {
  const isShown = (line: number): boolean =>
    line >= 0 &&
    diff.slice(Math.max(0, line - CONTEXT_LINES), line + CONTEXT_LINES + 1).some(({ change }) => change !== "same");
  const lines = diff.flatMap(({ change, text }, line) => {
    if (isShown(line)) return `${SIGNS[change]} ${text}`;
    return isShown(line - 1) ? "  ..." : [];
  });
  return [`${id}.${tool.replace(/\s/g, " ")}: ${kind}${held ? ", held back" : ""} (${digest})`, ...lines].join("\n");
}

async function showAll(cli: Cli, views: readonly ConnectorView[]): Promise<void> {
  const flagged = views.filter((view) => view.changedTools);
  const connectors = await Promise.all(
    flagged.map(async ({ id }) => ({ id, ...(await cli.api("GET /api/agent/connectors/changes", { id })) })),
  );
  const texts = connectors.flatMap(({ id, changes }) => changes.map((change) => describeChange(id, change)));
  cli.print({ connectors }, () => texts.join("\n\n") || "No tool has changed.");
  if (texts.length > 0 && !cli.json) cli.note("Accept a connector's changes with `hushport changes ID --accept`.");
}

async function review(cli: Cli, id: string, { accept, only }: Options): Promise<void> {
  const all = await cli.api("GET /api/agent/connectors/changes", { id });
  const changes = all.changes.filter(({ tool, digest }) => only === undefined || only === tool || only === digest);
  if (only !== undefined && changes.length === 0) {
    throw new HushportError("not-found", `No change has that tool name or digest. See \`hushport changes ${id}\`.`);
  }
  const digests = changes.map(({ digest }) => digest);
  const body = accept ? await cli.api("POST /api/agent/connectors/changes/accept", { id, digests }) : { changes };
  cli.print(body, () => changes.map((change) => describeChange(id, change)).join("\n\n") || "No tool has changed.");
  if (changes.length === 0 || cli.json) return;
  cli.note(accept ? `Accepted ${changes.length}.` : `Accept with \`hushport changes ${id} --accept\`.`);
}

async function setHolding(cli: Cli, id: string, holdChanges: boolean): Promise<void> {
  const view = (await cli.api("GET /api/agent/connectors", {})).connectors.find((each) => each.id === id);
  if (!view) throw new HushportError("not-found", "There is no connector with that id. See `hushport list`.");
  await cli.api("POST /api/agent/connectors", { ...view, holdChanges });
  cli.note(
    `New and changed tools of ${id} now ${holdChanges ? "wait until you accept them" : "reach agents at once"}.`,
  );
}

export const registerChanges: Register = (program, cli) => {
  program
    .command("changes [id]")
    .description("Show and accept changes to tools' descriptions and schemas")
    .option("--accept", "accept the changes shown")
    .option("--only <tool-or-digest>", "just this change; a digest names exactly the text that you read")
    .option("--hold", "from now on, hide new and changed tools until they are accepted")
    .option("--no-hold", "stop hiding them")
    .action(async (id: string | undefined, options: Options) => {
      if (id !== undefined) {
        if (options.hold !== undefined) await setHolding(cli, id, options.hold);
        return review(cli, id, options);
      }
      if (options.accept || options.only !== undefined || options.hold !== undefined) {
        throw new HushportError("usage", "Name the connector, as in `hushport changes ID --accept`.");
      }
      return showAll(cli, (await cli.api("GET /api/agent/connectors", {})).connectors);
    });
};
