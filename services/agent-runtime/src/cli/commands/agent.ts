import { compilePattern } from "../../agents/patterns.ts";
import type { AgentView } from "../../contracts/agent.ts";
import { HushportError } from "../../contracts/errors.ts";
import type { Cli, Register } from "../context.ts";

interface Settings {
  readonly allow?: string[];
  readonly search?: boolean;
}

interface Change extends Settings {
  readonly all?: boolean;
  readonly none?: boolean;
}

const ALLOW = ["--allow <pattern>", "ID or ID.TOOL, with * for any text; may be repeated"] as const;
const SEARCH = ["--search", "show four search tools in place of all tools"] as const;

function describeAccess({ allow, revoked }: AgentView): string {
  if (revoked) return "nothing (revoked)";
  return allow ? allow.join(" ") || "nothing" : "everything";
}

function agentTable(cli: Cli, agents: readonly AgentView[]): string {
  if (agents.length === 0) return "No agents yet. Run `hushport setup AGENT` or `hushport agent add NAME`.";
  const rows = agents.map((agent) => [
    agent.name,
    describeAccess(agent),
    agent.search ? "on" : "off",
    agent.source,
    agent.lastSeen ?? "never",
  ]);
  return cli.table([["AGENT", "MAY USE", "SEARCH", "SOURCE", "LAST SEEN"], ...rows]);
}

async function warnOfIdlePatterns(cli: Cli, patterns: readonly string[] = []): Promise<void> {
  if (patterns.length === 0) return;
  const { connectors } = await cli.api("GET /api/agent/connectors", {});
  for (const pattern of patterns) {
    const { matchesConnector } = compilePattern(pattern);
    if (connectors.some(({ id }) => matchesConnector(id))) continue;
    cli.note(`The pattern ${pattern} matches no connector yet. Patterns are ID or ID.TOOL; see \`hushport list\`.`);
  }
}

async function add(cli: Cli, name: string, { allow, search }: Settings): Promise<void> {
  const made = await cli.api("POST /api/agent/agents", { name, ...(allow && { allow }), ...(search && { search }) });
  cli.print(made, () => `Agent   ${made.name}\nURL     ${made.url}\nToken   ${made.token}`);
  if (!cli.json) cli.note("Send the token as `Authorization: Bearer TOKEN`. It is not shown again.");
  await warnOfIdlePatterns(cli, allow).catch(() => undefined);
}

async function set(cli: Cli, name: string, { allow, all, none, search }: Change): Promise<void> {
  const choices = [allow, all ? null : undefined, none ? [] : undefined].filter((choice) => choice !== undefined);
  if (choices.length > 1) throw new HushportError("usage", "Give only one of --allow, --all and --none.");
  if (choices.length === 0 && search === undefined) {
    throw new HushportError("usage", "Say what to change: --allow PATTERN, --all, --none, --search or --no-search.");
  }
  const change = {
    name,
    ...(choices[0] !== undefined && { allow: choices[0] }),
    ...(search !== undefined && { search }),
  };
  const list = await cli.api("PATCH /api/agent/agents", change);
  const changed = list.agents.filter((agent) => agent.name === name);
  cli.print(list, () => agentTable(cli, changed));
  await warnOfIdlePatterns(cli, allow);
}

const collect = (pattern: string, earlier: string[] = []): string[] => [...earlier, pattern];

export const registerAgent: Register = (program, cli) => {
  const agent = program.command("agent").description("Give agents tokens, and say what each may use");
  agent
    .command("add <name>")
    .description("Create an agent and show its token, once")
    .option(...ALLOW, collect)
    .option(...SEARCH)
    .action((name: string, settings: Settings) => add(cli, name, settings));
  agent
    .command("list")
    .description("List the agents")
    .action(async () => {
      const list = await cli.api("GET /api/agent/agents", {});
      cli.print(list, () => agentTable(cli, list.agents));
    });
  agent
    .command("set <name>")
    .description("Replace an agent's patterns or switch its search mode; its token stays")
    .option(...ALLOW, collect)
    .option("--all", "allow everything")
    .option("--none", "allow nothing")
    .option(...SEARCH)
    .option("--no-search", "show all tools")
    .action((name: string, change: Change) => set(cli, name, change));
  agent
    .command("revoke <name>")
    .description("Shut an agent out, on its open sessions too")
    .action(async (name: string) => {
      cli.print(await cli.api("DELETE /api/agent/agents", { name }), () => `Revoked ${name}.`);
    });
};
