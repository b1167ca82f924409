import type { AgentChange } from "@hushport/agent-runtime/contracts/agent";
import type { SetupReport, SetupRequest } from "@hushport/agent-runtime/contracts/moving";
import { call } from "@/api/client";
import { refresh, remember } from "@/api/queries";

export async function changeAgent(change: AgentChange): Promise<void> {
  await remember("GET /api/agent/agents", {}, await call("PATCH /api/agent/agents", change));
}

export async function revokeAgent(name: string): Promise<void> {
  await remember("GET /api/agent/agents", {}, await call("DELETE /api/agent/agents", { name }));
}

export async function runSetup(request: SetupRequest): Promise<SetupReport> {
  const report = await call("POST /api/agent/setup", request);
  await refresh("GET /api/agent/setup", "GET /api/agent/agents");
  return report;
}
