export interface Match {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

const BASE = 0x01000193;
const SPREAD = 0x9e3779b1 | 0;
const LONG_TEXT = 16;
const WIDEST_WINDOW = 32;

function hashAt(text: string, from: number, length: number): number {
  let hash = 0;
  for (let at = from, end = from + length; at < end; at++) hash = (Math.imul(hash, BASE) + text.charCodeAt(at)) | 0;
  return hash;
}

class HashFilter {
  readonly #bits: Int32Array;
  readonly #shift: number;

  constructor(entries: number) {
    const power = Math.min(Math.max(Math.ceil(Math.log2(entries * 32)), 14), 26);
    this.#bits = new Int32Array(2 ** (power - 5));
    this.#shift = 32 - power;
  }

  add(hash: number): void {
    const slot = Math.imul(hash, SPREAD) >>> this.#shift;
    this.#bits[slot >>> 5] = (this.#bits[slot >>> 5] ?? 0) | (1 << slot);
  }

  mayHold(hash: number): boolean {
    const slot = Math.imul(hash, SPREAD) >>> this.#shift;
    return ((this.#bits[slot >>> 5] ?? 0) & (1 << slot)) !== 0;
  }
}

/**
 * Every needle is at least `window` long, so one sample every `stride` characters falls inside the window of any
 * occurrence. Only where a sample is known does a rolling hash look for the start.
 */
class Sieve {
  readonly #window: number;
  readonly #sample: number;
  readonly #stride: number;
  readonly #outgoingWeight: number;
  readonly #samples: HashFilter;
  readonly #windows: HashFilter;
  readonly #lengthsByWindow = new Map<number, number[]>();
  readonly #needles: ReadonlySet<string>;

  constructor(needles: readonly string[]) {
    this.#needles = new Set(needles);
    this.#window = needles.reduce((least, needle) => Math.min(least, needle.length), WIDEST_WINDOW);
    this.#sample = Math.min(this.#window < LONG_TEXT ? 4 : 6, Math.ceil(this.#window / 2));
    this.#stride = this.#window - this.#sample + 1;
    this.#outgoingWeight = hashAt("\x01".padEnd(this.#window, "\0"), 0, this.#window);
    this.#samples = new HashFilter(needles.length * this.#stride);
    this.#windows = new HashFilter(needles.length);
    for (const needle of needles) this.#add(needle);
  }

  #add(needle: string): void {
    for (let at = 0; at < this.#stride; at++) this.#samples.add(hashAt(needle, at, this.#sample));
    const hash = hashAt(needle, 0, this.#window);
    this.#windows.add(hash);
    const lengths = this.#lengthsByWindow.get(hash);
    if (!lengths) this.#lengthsByWindow.set(hash, [needle.length]);
    else if (!lengths.includes(needle.length)) lengths.push(needle.length);
  }

  collect(text: string, matches: Match[]): void {
    if (text.length < this.#window) return;
    const [sample, stride, samples] = [this.#sample, this.#stride, this.#samples];
    for (let at = stride - 1, last = text.length - sample; at <= last; at += stride) {
      if (samples.mayHold(hashAt(text, at, sample))) this.#collectStarts(text, at - stride + 1, at, matches);
    }
  }

  #collectStarts(text: string, first: number, last: number, matches: Match[]): void {
    const window = this.#window;
    let hash = hashAt(text, first, window - 1);
    for (let start = first; start <= last && start + window <= text.length; start++) {
      hash = (Math.imul(hash, BASE) + text.charCodeAt(start + window - 1)) | 0;
      if (this.#windows.mayHold(hash)) {
        for (const length of this.#lengthsByWindow.get(hash) ?? []) {
          const candidate = text.slice(start, start + length);
          if (candidate.length === length && this.#needles.has(candidate))
            matches.push({ start, end: start + length, text: candidate });
        }
      }
      hash = (hash - Math.imul(text.charCodeAt(start), this.#outgoingWeight)) | 0;
    }
  }
}

/** Finds many texts at once, in time that depends on the haystack and hardly on their number. */
export class TextSearch {
  readonly shortest: number;
  readonly #longest: number;
  readonly #sieves: readonly Sieve[];
  #sorted: readonly string[] | undefined;

  constructor(private readonly needles: readonly string[]) {
    this.shortest = needles.reduce((least, { length }) => Math.min(least, length), Number.POSITIVE_INFINITY);
    this.#longest = needles.reduce((most, { length }) => Math.max(most, length), 0);
    // Apart, so that one short needle does not shorten the stride of all the long ones.
    const groups = [
      needles.filter(({ length }) => length >= LONG_TEXT),
      needles.filter(({ length }) => length < LONG_TEXT),
    ];
    this.#sieves = groups.filter((group) => group.length > 0).map((group) => new Sieve(group));
  }

  /** All occurrences, overlapping ones too: by start, and the longest first. */
  findAll(text: string): Match[] {
    const matches: Match[] = [];
    for (const sieve of this.#sieves) sieve.collect(text, matches);
    return matches.length > 1 ? matches.sort((a, b) => a.start - b.start || b.text.length - a.text.length) : matches;
  }

  /** Where the text's longest ending that more text could make into a needle starts; its length if there is none. */
  unfinishedFrom(text: string): number {
    for (let start = Math.max(text.length - this.#longest + 1, 0); start < text.length; start++) {
      const ending = text.slice(start);
      if (this.#firstAfter(ending)?.startsWith(ending)) return start;
    }
    return text.length;
  }

  #firstAfter(text: string): string | undefined {
    this.#sorted ??= [...this.needles].sort();
    let [low, high] = [0, this.#sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#sorted[middle] ?? "") <= text) low = middle + 1;
      else high = middle;
    }
    return this.#sorted[low];
  }
}
