import { randomBytes } from "node:crypto";
import * as Redacted from "effect/Redacted";
import { HushportError } from "../contracts/errors.ts";
import type { ManagedAgent } from "../contracts/managed.ts";
import type { DeclaredAgent } from "./declarations.ts";
import type { TokenResolver } from "./token-resolver.ts";

export interface ResolvedAgent {
  readonly agent: ManagedAgent;
  readonly failure?: HushportError;
}

// Leaving the agent out would free its name for one without its limits.
const tokenNobodyHas = (): Redacted.Redacted<string> => Redacted.make(randomBytes(32).toString("hex"));

export function resolveAgents(declared: readonly DeclaredAgent[], resolver: TokenResolver): ResolvedAgent[] {
  const resolved = declared.map(({ needs, ...agent }) => ({ agent, ...resolver.resolve(needs) }));
  const holders = new Map<string, number>();
  for (const token of resolved.flatMap(({ tokens }) => tokens.map(Redacted.value))) {
    holders.set(token, (holders.get(token) ?? 0) + 1);
  }
  const shared = new HushportError("secret-unavailable", "Another agent has the same token. Give each its own.");
  return resolved.map(({ agent, tokens: [token], failure = shared }) =>
    token && holders.get(Redacted.value(token)) === 1
      ? { agent: { ...agent, token } }
      : { agent: { ...agent, token: tokenNobodyHas() }, failure },
  );
}
