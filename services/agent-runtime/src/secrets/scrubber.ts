import type { Connector } from "../connector-contract.ts";
import { HushportError } from "../contracts/errors.ts";
import {
  connectorHoldings,
  type HeldToken,
  type Holding,
  Holdings,
  inheritedHoldings,
  tokenHolding,
} from "./holdings.ts";
import { isFieldName, isProtocolValue } from "./protocol-fields.ts";
import { rewriteJson } from "./rewrite-json.ts";
import { MARKER_START, SecretIndex } from "./secret-index.ts";

export type { HeldToken };

export interface SecretSources {
  connectors(): readonly Connector[];
  /** Credentials held apart from the connectors, such as OAuth tokens. Always hidden. */
  tokens(): readonly HeldToken[];
}

const markerPattern = /\[hushport:hidden ([a-z0-9][a-z0-9_-]{0,63}\.[^\]\p{Cc}]{1,256})\]/gu;

function refuse(marker: string): never {
  throw new HushportError(
    "invalid-input",
    `The request holds ${marker}, which stands for a secret that Hushport hid. Sending it could replace the real ` +
      "value with this marker, so nothing was sent. Leave that part out, or change only the text around it.",
  );
}

/** `from` is the connector that sent the text: where several hold one value, the marker names that one. */
export class Scrubber {
  readonly #declared = new Holdings();
  readonly #tokens = new Holdings();
  readonly #inherited = new Holdings();
  readonly #inheritedBy = new Map<string, Holding[]>();
  readonly #own: HeldToken[] = [];
  #connectors: readonly Connector[] | undefined;
  #built: SecretIndex | undefined;

  constructor(private readonly sources: SecretSources) {
    this.refresh();
  }

  get #index(): SecretIndex {
    this.#built ??= new SecretIndex([this.#declared, this.#tokens, this.#inherited]);
    return this.#built;
  }

  /** The sources changed. A value that was just dropped stays hidden: a running server may still hold it. */
  refresh(): void {
    const connectors = this.sources.connectors();
    const isEdited = connectors !== this.#connectors && this.#declared.replace(connectors.flatMap(connectorHoldings));
    this.#connectors = connectors;
    if (this.#tokens.replace([...this.sources.tokens(), ...this.#own].map(tokenHolding)) || isEdited)
      this.#built = undefined;
  }

  /** Hides one of the runtime's own tokens, which a server that reads files could pass on. */
  hold(token: HeldToken): void {
    this.#own.push(token);
    this.refresh();
  }

  /** A server is about to start with this environment. */
  inherit(connector: Connector, env: Readonly<Record<string, string>>): void {
    this.#inheritedBy.set(connector.id, inheritedHoldings(connector, env));
    if (this.#inherited.replace([...this.#inheritedBy.values()].flat())) this.#built = undefined;
  }

  text(text: string, from?: string): string {
    const index = this.#index;
    return text.length < index.search.shortest ? text : index.hide(text, from).text;
  }

  /** Scrubs a freshly parsed JSON-RPC `result`, `params` or `error`, keys too; it may change it in place. */
  message<T>(value: T, from?: string): T {
    const index = this.#index;
    if (index.search.shortest === Number.POSITIVE_INFINITY) return value;
    return rewriteJson(value, {
      text: (text) => this.text(text, from),
      number: (number) => (index.hasNumbers ? (index.markerFor(String(number), from) ?? number) : number),
      keeps: (key, owner) => isProtocolValue(key, owner, value),
      keepsKey: isFieldName,
    });
  }

  /** For stderr: holds back only what may be the start of a secret. */
  stream(from?: string): { push(chunk: string): string; end(): string } {
    let [held, covered] = ["", 0];
    const release = (text: string, until: number): string => {
      const hidden = this.#index.hide(text, from, until, covered);
      [held, covered] = [text.slice(until), hidden.covered];
      return hidden.text;
    };
    return {
      push: (chunk) => release(held + chunk, this.#index.search.unfinishedFrom(held + chunk)),
      end: () => release(held, held.length),
    };
  }

  /**
   * Checks what an agent sends to a connector: fills in its own `_ID` markers, and refuses any other (invalid-input).
   * A value that holds no marker is returned as it is; the argument is never changed.
   */
  admit<T>(connectorId: string, value: T): T {
    const fill = (text: string): string =>
      text.replace(
        markerPattern,
        (marker, label: string) => this.#index.identifierFor(label, connectorId) ?? refuse(marker),
      );
    let hasIdentifier = false;
    const check = (text: string): string => {
      if (text.includes(MARKER_START) && fill(text) !== text) hasIdentifier = true;
      return text;
    };
    rewriteJson(value, { text: check });
    return hasIdentifier ? rewriteJson(structuredClone(value), { text: fill }) : value;
  }
}
