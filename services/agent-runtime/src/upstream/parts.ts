import type { ConnectorsService } from "../connectors-service.ts";
import type { Environment } from "../contracts/common.ts";
import type { Events } from "../contracts/events.ts";
import type { HttpRequest } from "../network/fetch.ts";
import type { OAuthService } from "../oauth/oauth-service.ts";
import type { Scrubber } from "../secrets/scrubber.ts";
import type { Paths } from "../storage/paths.ts";
import type { ToolReview } from "../tools/tool-review.ts";
import type { Catalogue } from "./catalogue.ts";
import type { ConnectorLog } from "./connector-log.ts";
import type { Health } from "./health.ts";
import type { ProcessRegister } from "./stdio/process-register.ts";

export interface UpstreamServices {
  readonly env: Environment;
  readonly paths: Paths;
  readonly events: Events;
  readonly connectors: ConnectorsService;
  readonly request: HttpRequest;
  readonly oauth: OAuthService;
  readonly scrubber: Scrubber;
  readonly review: ToolReview;
  readonly log: ConnectorLog;
}

export interface UpstreamParts extends UpstreamServices {
  readonly catalogue: Catalogue;
  readonly health: Health;
  readonly processes: ProcessRegister;
}
