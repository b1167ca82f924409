import { encodedForms } from "./encoded-forms.ts";
import { type Holding, type Holdings, textsOf } from "./holdings.ts";
import { type Match, TextSearch } from "./text-search.ts";
import { findAcrossLines } from "./wrapped-base64.ts";

export const MARKER_START = "[hushport:hidden ";

export const isIdentifier = ({ key }: { readonly key: string }): boolean => key.endsWith("_ID");

/** Every spelling of every hidden value, and who holds it. */
export class SecretIndex {
  readonly search: TextSearch;
  readonly hasNumbers: boolean;
  readonly #holders = new Map<string, Holding[]>();
  readonly #identifiers = new Map<string, Holding>();

  constructor(sources: readonly Holdings[]) {
    const current = sources.flatMap((source) => source.current);
    const dropped = sources.flatMap((source) => source.dropped);
    const held = new Set(current.map(({ value }) => value));
    const hidden = current.filter((holding) => textsOf(holding).length > 0);
    const identifiers = hidden.filter(isIdentifier);
    for (const holding of identifiers) this.#identifiers.set(`${holding.connectorId}.${holding.key}`, holding);
    const shown = new Set(current.filter(({ override }) => override === false).map(({ value }) => value));
    const lingering = dropped.filter(({ value, override }) => !shown.has(value) && !(override && held.has(value)));
    const all = [...new Set([...identifiers, ...hidden, ...lingering])];
    // Whole values first, so that a marker names the key that holds the text, not one that only contains it.
    for (const holding of all) this.#add(holding, textsOf(holding).slice(0, 1));
    for (const holding of all) this.#add(holding, textsOf(holding).slice(1));
    const needles = [...this.#holders.keys()];
    this.search = new TextSearch(needles);
    this.hasNumbers = needles.some((needle) => /^\d+$/.test(needle));
  }

  #add(holding: Holding, texts: readonly string[]): void {
    for (const form of texts.flatMap((text) => [...encodedForms(text)])) {
      const holders = this.#holders.get(form);
      if (holders) holders.push(holding);
      else this.#holders.set(form, [holding]);
    }
  }

  #matches(text: string): Match[] {
    const plain = this.search.findAll(text);
    const wrapped = findAcrossLines(text, (joined) => this.search.findAll(joined));
    return wrapped ? [...plain, ...wrapped].sort((a, b) => a.start - b.start || b.end - a.end) : plain;
  }

  markerFor(needle: string, from: string | undefined): string | undefined {
    const holders = this.#holders.get(needle);
    const holder = holders?.find(({ connectorId }) => connectorId === from) ?? holders?.[0];
    return holder && `${MARKER_START}${holder.connectorId}.${holder.key}]`;
  }

  /** The value behind an `_ID` marker, if the connector itself holds it as an id. */
  identifierFor(label: string, to: string): string | undefined {
    const value = this.#identifiers.get(label)?.value.trim();
    const isOwn = (holder: Holding): boolean => this.#identifiers.get(`${to}.${holder.key}`) === holder;
    return value !== undefined && this.#holders.get(value)?.some(isOwn) ? value : undefined;
  }

  /**
   * The text up to `until`, with a marker for each secret that starts there. Its first `covered` characters are
   * behind an earlier marker; the answer's `covered` says the same of the rest.
   */
  hide(text: string, from: string | undefined, until = text.length, covered = 0): { text: string; covered: number } {
    let [written, end, previous] = ["", covered, ""];
    for (const { start, end: needleEnd, text: needle } of this.#matches(text)) {
      if (start >= until) break;
      if (needleEnd <= end) continue;
      const marker = this.markerFor(needle, from) ?? "";
      if (start >= end) written += text.slice(end, start) + marker;
      else if (previous !== "" && marker !== previous) written += marker;
      [end, previous] = [needleEnd, marker];
    }
    return { text: written + text.slice(end, Math.max(end, until)), covered: Math.max(end - until, 0) };
  }
}
