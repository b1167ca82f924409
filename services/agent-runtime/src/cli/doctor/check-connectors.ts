import type { ConnectorView } from "../../connector-contract.ts";
import type { Finding } from "../../contracts/runtime.ts";
import type { Cli } from "../context.ts";
import { counted } from "../terminal.ts";

const AT_ONCE = 6;

async function checkConnector(cli: Cli, { id, enabled, needs = [] }: ConnectorView): Promise<Finding> {
  if (!enabled && needs.length > 0) return { level: "warning", subject: id, message: `Needs ${needs.join(", ")}.` };
  if (!enabled) return { level: "ok", subject: id, message: "Disabled, so not tested." };
  const outcome = await cli.api("POST /api/agent/connectors/test", { id });
  return outcome.ok
    ? { level: "ok", subject: id, message: `${counted(outcome.toolCount, "tool")}.` }
    : { level: "problem", subject: id, message: outcome.error.message };
}

export async function checkConnectors(cli: Cli, connectors: readonly ConnectorView[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  const queue = connectors.entries();
  const work = async (): Promise<void> => {
    for (const [at, view] of queue) findings[at] = await checkConnector(cli, view);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return findings;
}

export function checkChangedTools(connectors: readonly ConnectorView[]): Finding[] {
  return connectors.flatMap(({ id, changedTools }) => {
    const message = `${counted(changedTools ?? 0, "tool")} changed. Run \`hushport changes ${id}\`.`;
    return changedTools ? [{ level: "warning", subject: id, message }] : [];
  });
}
