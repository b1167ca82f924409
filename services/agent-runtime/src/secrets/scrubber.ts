import type { Connector, Secret } from "../connector-contract.ts";

export interface HeldToken {
  readonly connectorId: string;
  readonly key: string;
  readonly value: Secret;
}

export interface SecretSources {
  connectors(): readonly Connector[];
  /** Credentials held apart from the connectors, such as OAuth tokens. Always hidden. */
  tokens(): readonly HeldToken[];
}

// SEAM (secrets): signatures are fixed, bodies are to be written.
export class Scrubber {
  constructor(_sources: SecretSources) {}

  /** The sources changed. A value that was just dropped stays hidden: a running server may still hold it. */
  refresh(): void {}

  text(text: string): string {
    return text;
  }

  /** Scrubs a freshly parsed JSON-RPC `result`, `params` or `error`, keys too; it may change it in place. */
  message<T>(value: T): T {
    return value;
  }

  /** For stderr: holds back only what may be the start of a secret. */
  stream(): { push(chunk: string): string; end(): string } {
    return { push: (chunk) => chunk, end: () => "" };
  }

  /** Checks what an agent sends to a connector: fills in its own `_ID` markers, and refuses any other (invalid-input). */
  admit<T>(_connectorId: string, value: T): T {
    return value;
  }
}
