import type { ConnectorView } from "../../connector-contract.ts";
import { HushportError } from "../../contracts/errors.ts";
import type { Cli, Register } from "../context.ts";
import { describeTest, failureOf } from "../outcomes.ts";
import { counted } from "../terminal.ts";

const SUMMARY_LENGTH = 80;

const shortened = (text: string): string =>
  text.length > SUMMARY_LENGTH ? `${text.slice(0, SUMMARY_LENGTH - 1)}…` : text;

function remarksOn({ id, status, changedTools }: ConnectorView): string[] {
  const changes = changedTools
    ? `${counted(changedTools, "tool")} changed. Run \`hushport changes ${id}\`.`
    : undefined;
  return [status.message, changes].flatMap((remark) => (remark ? [`${id}: ${remark}`] : []));
}

function describeConnectors(cli: Cli, connectors: readonly ConnectorView[]): string {
  if (connectors.length === 0) return "No connectors yet. Run `hushport import` or `hushport add`.";
  const rows = connectors.map((view) => [
    view.id,
    view.status.state,
    String(view.toolCount ?? "-"),
    view.auth,
    view.source,
    shortened(view.url ?? [view.command, ...(view.args ?? [])].join(" ")),
  ]);
  const remarks = connectors.flatMap(remarksOn).join("\n");
  return `${cli.table([["ID", "STATUS", "TOOLS", "AUTH", "SOURCE", "SERVER"], ...rows])}\n\n${remarks}`.trimEnd();
}

async function turn(cli: Cli, id: string, enabled: boolean): Promise<void> {
  const { connectors } = await cli.api("GET /api/agent/connectors", {});
  const view = connectors.find((connector) => connector.id === id);
  if (!view) throw new HushportError("not-found", "No connector has that id. Run `hushport list`.");
  const list = await cli.api("POST /api/agent/connectors", { ...view, enabled });
  cli.print(list, () => `${id} is ${enabled ? "enabled" : "disabled"}.`);
}

export const registerConnectors: Register = (program, cli) => {
  program
    .command("list")
    .description("List connectors, with every secret masked")
    .action(async () => {
      const list = await cli.api("GET /api/agent/connectors", {});
      cli.print(list, () => describeConnectors(cli, list.connectors));
    });
  program
    .command("remove <id>")
    .description("Remove a connector, with its secrets and its sign-in")
    .action(async (id: string) =>
      cli.print(await cli.api("DELETE /api/agent/connectors", { id }), () => `Removed ${id}.`),
    );
  program
    .command("enable <id>")
    .description("Turn a connector on")
    .action((id: string) => turn(cli, id, true));
  program
    .command("disable <id>")
    .description("Turn a connector off, keeping its settings")
    .action((id: string) => turn(cli, id, false));
  program
    .command("test <id>")
    .description("Connect to a connector's server and count its tools")
    .action(async (id: string) => {
      const outcome = await cli.api("POST /api/agent/connectors/test", { id });
      cli.print(outcome, () => describeTest(id, outcome));
      if (!outcome.ok) throw failureOf(outcome.error);
    });
  program
    .command("tools [id]")
    .description("List the tools of one connector, or of all")
    .action(async (id: string | undefined) => {
      const list = await cli.api("GET /api/agent/tools", { id });
      const rows = list.tools.map((tool) => [
        `${tool.connector}.${tool.name}`,
        shortened(tool.description?.trim() ?? ""),
      ]);
      cli.print(list, () => (rows.length ? cli.table([["TOOL", "DESCRIPTION"], ...rows]) : "No tools."));
    });
};
