import type { Environment } from "../contracts/common.ts";
import { asHushportError } from "../contracts/errors.ts";
import type { AgentApp } from "../contracts/moving.ts";
import { knownAgents } from "./agent-table.ts";
import { agentFiles, callerOf } from "./caller.ts";
import { ownEntry } from "./formats/own-entry.ts";
import { agentEntries } from "./import/sources.ts";

export function listApps(env: Environment): AgentApp[] {
  const caller = callerOf(env);
  return knownAgents.map((agent) => {
    const { main, extra, installed } = agentFiles(agent, caller);
    const app = { agent: agent.name, title: agent.title, file: main, installed, acceptsHttp: agent.http !== undefined };
    try {
      const entries = [main, ...extra].flatMap((path) => agentEntries(agent, caller, path));
      const ownServers = entries.filter(({ name, value }) => !ownEntry(name, value)).length;
      return { ...app, connected: ownServers < entries.length, ownServers };
    } catch (error) {
      return { ...app, connected: false, ownServers: 0, problem: asHushportError(error).message };
    }
  });
}
