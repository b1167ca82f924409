import type { Connector } from "../connector-contract.ts";
import { oncePer } from "../contracts/once-per.ts";
import type { Agent } from "./agents-service.ts";
import { isTwin } from "./own-servers.ts";
import { compilePattern, type Pattern } from "./patterns.ts";

type Names = readonly string[];

const setOf = oncePer((names: Names) => new Set(names));

const patternsByConnector = oncePer((allow: Names) => {
  const all = allow.map(compilePattern);
  const byId = new Map<string, readonly Pattern[]>();
  return (id: string): readonly Pattern[] => {
    if (!byId.has(id))
      byId.set(
        id,
        all.filter((pattern) => pattern.matchesConnector(id)),
      );
    return byId.get(id) ?? [];
  };
});

function allows({ allow, own }: Agent, connector: Connector, fits: (pattern: Pattern) => boolean): boolean {
  if (own && isTwin(own, connector)) return false;
  return allow === undefined || patternsByConnector(allow)(connector.id).some(fits);
}

/** Whether any pattern could match something of this connector. */
export function mayReach(agent: Agent, connector: Connector): boolean {
  return allows(agent, connector, () => true);
}

/** The connector's own `allowTools` and `denyTools`. */
export function isToolOn({ allowTools, denyTools }: Connector, tool: string): boolean {
  return (!allowTools || setOf(allowTools).has(tool)) && !(denyTools && setOf(denyTools).has(tool));
}

/** The agent's patterns and the connector's own filter. */
export function mayUseTool(agent: Agent, connector: Connector, tool: string): boolean {
  return isToolOn(connector, tool) && allows(agent, connector, (pattern) => pattern.matchesTool(tool));
}

/** Prompts, resources and instructions need the whole connector: `ID` or `ID.*`. */
export function mayUseWhole(agent: Agent, connector: Connector): boolean {
  return allows(agent, connector, (pattern) => pattern.coversWhole);
}
