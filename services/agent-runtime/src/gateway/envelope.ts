import type { JsonObject } from "../contracts/common.ts";
import { isObject, type Message, objectOr, RpcError, rpcCodes } from "../protocol/json-rpc.ts";
import {
  LATEST_LEGACY_REVISION,
  legacyRevisions,
  logLevels,
  MODERN_REVISION,
  metaKeys,
} from "../protocol/revisions.ts";
import { type Profile, profileOf } from "../upstream/client.ts";
import { supportedRevisions } from "./methods/greeting.ts";

const PROFILES_KEPT = 100;

const profiles = new Map<string, Profile>();

function profileFor(capabilities: JsonObject): Profile {
  const text = JSON.stringify(capabilities);
  if (profiles.size >= PROFILES_KEPT) profiles.clear();
  const profile = profiles.get(text) ?? profileOf(capabilities);
  if (text.length < 4096) profiles.set(text, profile);
  return profile;
}

export const claimedRevision = ({ params }: Message): unknown => objectOr(params?._meta)[metaKeys.version];

export function claimedLogLevel({ params }: Message): string | undefined {
  const level = objectOr(params?._meta)[metaKeys.logLevel];
  return logLevels.includes(level) ? String(level) : undefined;
}

export function isModern(message: Message): boolean {
  const claimed = claimedRevision(message);
  return (
    message.method === "server/discover" ||
    (claimed !== undefined && !legacyRevisions.some((known) => known === claimed))
  );
}

export function unsupportedRevision(requested: unknown): RpcError {
  return new RpcError(rpcCodes.unsupportedVersion, "Unsupported protocol version", {
    supported: supportedRevisions,
    requested,
  });
}

export interface Agreement {
  readonly revision: string;
  readonly profile: Profile;
}

/** What a modern request says of its client. */
export function agreementOfEnvelope(message: Message): Agreement {
  const revision = claimedRevision(message);
  const capabilities = objectOr(message.params?._meta)[metaKeys.capabilities];
  if (typeof revision !== "string" || !isObject(capabilities)) {
    throw new RpcError(
      rpcCodes.invalidParams,
      `Invalid params: _meta needs ${metaKeys.version} and ${metaKeys.capabilities}`,
    );
  }
  if (revision !== MODERN_REVISION) throw unsupportedRevision(revision);
  return { revision, profile: profileFor(capabilities) };
}

export function agreementOfInitialize(params: JsonObject = {}): Agreement {
  const revision = legacyRevisions.find((known) => known === params.protocolVersion) ?? LATEST_LEGACY_REVISION;
  return { revision, profile: profileFor(objectOr(params.capabilities)) };
}
