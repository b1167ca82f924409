const LINGER_MS = 1_000;

/** One POST to a server. However the server behaves, its socket is given back. */
export class Exchange {
  isSent = false;
  isAnswerToCome = false;
  readonly #abort = new AbortController();
  #timer: NodeJS.Timeout | undefined;
  #hasEnded = false;

  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  answerComesLater(): void {
    this.isAnswerToCome = true;
  }

  /** A stream that has answered gets a moment to end by itself, so that its socket can be used again. */
  letGo(isAnswered: boolean): void {
    if (isAnswered) this.abortAfter(LINGER_MS);
    else this.#abort.abort();
  }

  abortAfter(ms: number): void {
    if (!this.#hasEnded) this.#timer = setTimeout(() => this.#abort.abort(), ms).unref();
  }

  end(): void {
    this.#hasEnded = true;
    clearTimeout(this.#timer);
  }
}
