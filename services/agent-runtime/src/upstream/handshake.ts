import type { JsonObject } from "../contracts/common.ts";
import { HushportError } from "../contracts/errors.ts";
import { isObject, notification, objectOr, RpcError, rpcCodes } from "../protocol/json-rpc.ts";
import {
  type Era,
  hushportInfo,
  LATEST_LEGACY_REVISION,
  legacyRevisions,
  MODERN_REVISION,
  metaKeys,
} from "../protocol/revisions.ts";
import { Refused } from "./link.ts";
import type { Peer } from "./peer.ts";
import { within } from "./within.ts";

const PROBE_MS = 3_000;

/** How a server is spoken to. `sse` is the legacy era over the older HTTP+SSE. */
export type Dialect = Era | "sse";

export interface Greeting {
  readonly dialect: Dialect;
  readonly capabilities: JsonObject;
  readonly serverInfo?: JsonObject;
  readonly instructions?: string;
}

export function withEnvelope(params: JsonObject | undefined, capabilities: JsonObject, logLevel?: string): JsonObject {
  const _meta = {
    ...objectOr(params?._meta),
    [metaKeys.version]: MODERN_REVISION,
    [metaKeys.capabilities]: capabilities,
    [metaKeys.clientInfo]: hushportInfo,
    [metaKeys.logLevel]: logLevel,
  };
  return { ...params, _meta };
}

function greetingOf(dialect: Dialect, { capabilities, instructions }: JsonObject, serverInfo: unknown): Greeting {
  return {
    dialect,
    capabilities: objectOr(capabilities),
    ...(isObject(serverInfo) && { serverInfo }),
    ...(typeof instructions === "string" && { instructions }),
  };
}

const wrongDialect = (): RpcError =>
  new RpcError(rpcCodes.unsupportedVersion, "it shares no MCP revision with Hushport");

const offersModern = (revisions: unknown): boolean => Array.isArray(revisions) && revisions.includes(MODERN_REVISION);

async function discover(peer: Peer, capabilities: JsonObject): Promise<Greeting> {
  const ask = (): Promise<JsonObject> => peer.request("server/discover", withEnvelope(undefined, capabilities));
  const result = await ask().catch((error: unknown) => {
    if (error instanceof RpcError && offersModern(objectOr(error.data).supported)) return ask();
    throw error;
  });
  if (!offersModern(result.supportedVersions)) throw wrongDialect();
  return greetingOf("modern", result, objectOr(result._meta)[metaKeys.serverInfo]);
}

async function initialize(peer: Peer, dialect: Dialect, capabilities: JsonObject): Promise<Greeting> {
  const params = { protocolVersion: LATEST_LEGACY_REVISION, capabilities, clientInfo: hushportInfo };
  const result = await peer.request("initialize", params);
  const revision = String(result.protocolVersion);
  if (!legacyRevisions.includes(revision) && revision !== "2024-10-07") throw wrongDialect();
  peer.useRevision(revision);
  await peer.tell(notification("notifications/initialized"));
  return greetingOf(dialect, result, result.serverInfo);
}

/** Whether the failure may only mean that the server speaks another dialect. */
function invitesAnother(error: unknown, dialect: Dialect): boolean {
  if (error instanceof RpcError || error instanceof Refused) return true;
  const probeFailures = ["exited", "server-error", "timeout", "unreachable"];
  return dialect === "modern" && error instanceof HushportError && probeFailures.includes(error.code);
}

export interface Handshake {
  readonly id: string;
  readonly dialects: readonly Dialect[];
  readonly capabilities: JsonObject;
  /** Gives a peer to try; it may be the last one, if that is still fit. */
  peerFor(dialect: Dialect, isLastFit: boolean): Promise<Peer>;
}

export async function shakeHands({
  id,
  dialects,
  capabilities,
  peerFor,
}: Handshake): Promise<{ peer: Peer; greeting: Greeting }> {
  const failures: unknown[] = [];
  let isLastFit = true;
  const queue = [...dialects];
  for (let dialect = queue.shift(); dialect; dialect = queue.shift()) {
    const peer = await peerFor(dialect, isLastFit);
    peer.era = dialect === "modern" ? "modern" : "legacy";
    try {
      if (dialect !== "modern") return { peer, greeting: await initialize(peer, dialect, capabilities) };
      const discovering = discover(peer, capabilities);
      const greeting = await (queue.length > 0 ? within(PROBE_MS, discovering) : discovering);
      if (greeting) return { peer, greeting };
      // Silence means an older server, or a newer one that is slow to start.
      isLastFit = false;
      queue.push("modern");
    } catch (error) {
      if (!invitesAnother(error, dialect)) throw error;
      failures.push(error);
      isLastFit = error instanceof RpcError;
    }
  }
  const telling = failures.find((error) => !(error instanceof Refused)) ?? failures[0];
  if (!(telling instanceof RpcError)) throw telling;
  throw new HushportError(
    "not-mcp",
    `The server of ${id} refused to start a session: ${telling.message.slice(0, 300)}`,
  );
}
