import type { agentEndpoints } from "../../contracts/agent.ts";
import type { Runtime } from "../../runtime.ts";
import type { Handlers } from "../handlers.ts";

export function agentRoutes({ agents }: Runtime, url: string): Handlers<typeof agentEndpoints> {
  const list = () => ({ agents: agents.list() });
  return {
    "GET /api/agent/agents": list,
    "POST /api/agent/agents": async (agent) => ({
      name: agent.name,
      token: await agents.add(agent),
      url: `${url}/mcp`,
    }),
    "PATCH /api/agent/agents": (change) => agents.change(change).then(list),
    "DELETE /api/agent/agents": ({ name }) => agents.revoke(name).then(list),
  };
}
