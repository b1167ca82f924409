import { createHmac, hash, randomBytes } from "node:crypto";
import * as Redacted from "effect/Redacted";
import * as Schema from "effect/Schema";
import type { AgentView } from "../contracts/agent.ts";
import { Id, Strings } from "../contracts/common.ts";
import type { ManagedAgent } from "../contracts/managed.ts";
import { OwnServers } from "./own-servers.ts";

const AgentRecord = Schema.Struct({
  name: Id,
  allow: Schema.optionalKey(Strings),
  own: Schema.optionalKey(Schema.Array(OwnServers)),
  search: Schema.Boolean,
  revoked: Schema.Boolean,
  identity: Schema.String,
  tokenHash: Schema.optionalKey(Schema.String),
});
export type AgentRecord = typeof AgentRecord.Type;

export const AgentsFile = Schema.Struct({
  version: Schema.Literal(1),
  agents: Schema.Array(AgentRecord),
  lastSeen: Schema.Record(Schema.String, Schema.Int.check(Schema.isBetween({ minimum: 0, maximum: 8.64e15 }))),
});
export type AgentsFile = typeof AgentsFile.Type;

const randomText = (): string => randomBytes(32).toString("base64url");

export const makeToken = (): string => `hpa_${randomText()}`;

export const hashToken = (token: string): string => hash("sha256", token, "base64url");

export function newRecord(name: string, allow?: readonly string[], search = false): AgentRecord {
  return { name, ...(allow && { allow }), search, revoked: false, identity: randomText() };
}

export function enrolledRecord(name: string, current: AgentRecord | undefined): AgentRecord {
  return current && !current.revoked ? current : newRecord(name, current?.allow, current?.search);
}

export function managedRecord({ name, token, allow }: ManagedAgent): AgentRecord {
  const value = Redacted.value(token);
  const identity = createHmac("sha256", value).update(`identity of ${name}`).digest("base64url");
  return { ...newRecord(name, allow), identity, tokenHash: hashToken(value) };
}

export function viewOf(record: AgentRecord, source: AgentView["source"], seenAt: number | undefined): AgentView {
  const { name, allow, search, revoked } = record;
  const lastSeen = seenAt === undefined ? undefined : new Date(seenAt).toISOString();
  return { name, ...(allow && { allow }), search, source, revoked, ...(lastSeen && { lastSeen }) };
}
