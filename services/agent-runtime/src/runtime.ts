import { EventEmitter } from "node:events";
import { ActivityLog } from "./activity/activity-log.ts";
import { AgentsService } from "./agents/agents-service.ts";
import { ConnectorsService } from "./connectors-service.ts";
import type { Environment } from "./contracts/common.ts";
import type { Events } from "./contracts/events.ts";
import { Gateway } from "./gateway/gateway.ts";
import { Operator } from "./gateway/operator.ts";
import type { Managed } from "./managed/load-managed.ts";
import { removeSetupLeftovers } from "./moving/setup/leftovers.ts";
import { createFetch, createRequest } from "./network/fetch.ts";
import { OAuthService } from "./oauth/oauth-service.ts";
import { Scrubber } from "./secrets/scrubber.ts";
import { makePrivateFolder, removeAbandonedWrites } from "./storage/files.ts";
import { type Paths, resolvePaths } from "./storage/paths.ts";
import { ToolReview } from "./tools/tool-review.ts";
import { ConnectorLog } from "./upstream/connector-log.ts";
import { Upstreams } from "./upstream/upstreams.ts";

export interface Runtime {
  readonly env: Environment;
  readonly paths: Paths;
  readonly events: Events;
  readonly connectors: ConnectorsService;
  readonly agents: AgentsService;
  readonly oauth: OAuthService;
  readonly scrubber: Scrubber;
  readonly review: ToolReview;
  readonly activity: ActivityLog;
  readonly log: ConnectorLog;
  readonly upstreams: Upstreams;
  readonly gateway: Gateway;
  readonly operator: Operator;
  close(): Promise<void>;
}

/** The caller holds the home folder's lock. */
export async function openRuntime(
  env: Environment,
  managed: Pick<Managed, "connectors" | "agents"> = { connectors: [], agents: [] },
): Promise<Runtime> {
  const paths = resolvePaths(env);
  await makePrivateFolder(paths.data);
  await Promise.all([...new Set([paths.data, paths.config])].map(removeAbandonedWrites));
  await removeSetupLeftovers(paths);

  const events: Events = new EventEmitter();
  events.setMaxListeners(0);
  const connectors = await ConnectorsService.open(paths, events, managed.connectors);
  const agents = await AgentsService.open(paths, events, managed.agents);
  const oauth = await OAuthService.open(paths, events, createFetch(env));
  const review = await ToolReview.open(paths, events, (id) => connectors.find(id)?.holdChanges === true);
  const agentTokens = managed.agents.map(({ name, token }) => ({
    connectorId: "hushport",
    key: `AGENT_${name}`,
    value: token,
  }));
  const scrubber = new Scrubber({
    connectors: () => connectors.list(),
    tokens: () => [...oauth.heldTokens(), ...agentTokens],
  });
  events.on("connector", () => scrubber.refresh()).on("grant", () => scrubber.refresh());
  const activity = new ActivityLog(paths, events);
  const log = new ConnectorLog(paths, events);
  const services = { env, paths, events, connectors, agents, oauth, scrubber, review, activity, log };
  const upstreams = await Upstreams.open({ ...services, request: createRequest(env) });
  const gateway = new Gateway({ ...services, upstreams });
  const operator = new Operator({ ...services, upstreams });

  async function close(): Promise<void> {
    gateway.close();
    await upstreams.close();
    await Promise.all([connectors.close(), oauth.close(), agents.close(), activity.close(), log.close()]);
  }

  return { ...services, upstreams, gateway, operator, close };
}
