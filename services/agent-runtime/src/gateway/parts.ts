import type { ActivityLog } from "../activity/activity-log.ts";
import type { AgentsService } from "../agents/agents-service.ts";
import type { ConnectorsService } from "../connectors-service.ts";
import type { Events } from "../contracts/events.ts";
import type { Scrubber } from "../secrets/scrubber.ts";
import type { Upstreams } from "../upstream/upstreams.ts";

export interface GatewayParts {
  readonly events: Events;
  readonly connectors: ConnectorsService;
  readonly agents: AgentsService;
  readonly scrubber: Scrubber;
  readonly activity: ActivityLog;
  readonly upstreams: Upstreams;
}
