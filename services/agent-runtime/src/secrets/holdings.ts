import * as Redacted from "effect/Redacted";
import { type Connector, locations, type Secret } from "../connector-contract.ts";
import { hiddenTexts, overrideOf } from "./hidden-values.ts";
import { isPlainShortWord } from "./value-kinds.ts";

export interface HeldToken {
  readonly connectorId: string;
  readonly key: string;
  readonly value: Secret;
}

export interface Holding {
  readonly connectorId: string;
  readonly key: string;
  readonly value: string;
  readonly override: boolean | undefined;
  texts?: readonly string[];
}

const DROPPED_KEPT = 2_000;

export function tokenHolding({ connectorId, key, value }: HeldToken): Holding {
  const token = Redacted.value(value);
  return { connectorId, key, value: isPlainShortWord(token) ? `Bearer ${token}` : token, override: true };
}

export function connectorHoldings(connector: Connector): Holding[] {
  const connectorId = connector.id;
  const declared = locations.flatMap((location) =>
    Object.entries(connector[location]).map(([key, value]) => {
      return { connectorId, key, value: Redacted.value(value), override: overrideOf(connector, location, key) };
    }),
  );
  const tokens = connector.managed?.tokens ?? [];
  return [...declared, ...tokens.map((value) => tokenHolding({ connectorId, key: "TOKEN", value }))];
}

/** The variables that a server inherits because they were named, and the proxy's, which may hold a password. */
export function inheritedHoldings(connector: Connector, env: Readonly<Record<string, string>>): Holding[] {
  return Object.entries(env)
    .filter(([key]) => !Object.hasOwn(connector.env, key) && (connector.passEnv?.includes(key) || /_proxy$/i.test(key)))
    .map(([key, value]) => ({ connectorId: connector.id, key, value, override: overrideOf(connector, "env", key) }));
}

export function textsOf(holding: Holding): readonly string[] {
  holding.texts ??= hiddenTexts(holding.key, holding.value, holding.override);
  return holding.texts;
}

/** What is held now, and what was held lately: a running server may still have that. */
export class Holdings {
  #current = new Map<string, Holding>();
  readonly #dropped = new Map<string, Holding>();

  get current(): Holding[] {
    return [...this.#current.values()];
  }

  get dropped(): Holding[] {
    return [...this.#dropped.values()];
  }

  /** Tells whether anything changed. */
  replace(holdings: readonly Holding[]): boolean {
    const before = this.#current;
    this.#current = new Map();
    for (const holding of holdings) {
      const identity = [holding.connectorId, holding.key, holding.override, holding.value].join("\0");
      this.#current.set(identity, before.get(identity) ?? holding);
      this.#dropped.delete(identity);
    }
    const gone = [...before].filter(([identity]) => !this.#current.has(identity));
    for (const [identity, holding] of gone) this.#dropped.set(identity, holding);
    for (const identity of this.#dropped.keys()) {
      if (this.#dropped.size <= DROPPED_KEPT) break;
      this.#dropped.delete(identity);
    }
    return gone.length > 0 || before.size !== this.#current.size;
  }
}
