import { isObject, type Message, type RequestId } from "../protocol/json-rpc.ts";
import { idAtEdges } from "../protocol/lines.ts";

const REPLAY_ID = "hushport-replay";
const LARGE_LINE = 64 * 1024;
const LONGEST_PARSED = 1024 * 1024;
const RESPONSE_START = /^\{"jsonrpc":"2\.0","id":([^,]*),"(?:result|error)":/;

const setUpKey = (method: unknown, params: Message["params"]): string => JSON.stringify([method, params?.uri]);

function messagesIn(line: string): Message[] {
  try {
    return [JSON.parse(line)].flat().filter(isObject) as unknown as Message[];
  } catch {
    return [];
  }
}

/** What a bridge must know to carry a session over to a new runtime: its set-up, and its open requests. */
export class SessionMemory {
  readonly #open = new Set<RequestId>();
  readonly #asked = new Map<RequestId, Message>();
  readonly #setUp = new Map<string, Message>();
  readonly #listens = new Map<unknown, Message>();

  get openCount(): number {
    return this.#open.size;
  }

  sent(line: string): void {
    const largeId = line.length > LARGE_LINE && line.includes('"method"') ? idAtEdges(line) : undefined;
    if (largeId !== undefined) this.#open.add(largeId);
    else if (line.length <= LONGEST_PARSED) for (const message of messagesIn(line)) this.#note(message);
  }

  /** False for the answer to a replayed request, which the agent must not see. */
  received(line: string): boolean {
    const leadingId = RESPONSE_START.exec(line.slice(0, 256))?.[1];
    const answers = leadingId
      ? [JSON.parse(leadingId) as RequestId | null]
      : messagesIn(line)
          .filter(({ method }) => !method)
          .map(({ id }) => id);
    for (const id of answers) if (id !== undefined && id !== null) this.#answered(id, line);
    return answers[0] !== REPLAY_ID;
  }

  /** The requests that will now never be answered. */
  takeOpen(): RequestId[] {
    const open = [...this.#open];
    this.#open.clear();
    this.#asked.clear();
    return open;
  }

  replay(): string[] {
    const setUp = [...this.#setUp.values()].map((message) => ({ ...message, id: REPLAY_ID }));
    return [...setUp, ...this.#listens.values()].map((message) => JSON.stringify(message));
  }

  #note(message: Message): void {
    const { id, method, params } = message;
    if (method === "notifications/cancelled") {
      this.#listens.delete(params?.requestId);
      this.#open.delete(params?.requestId as RequestId);
    }
    if (method === undefined || id === undefined || id === null) return;
    if (method === "subscriptions/listen") this.#listens.set(id, message);
    else this.#open.add(id);
    if (method === "resources/unsubscribe") this.#setUp.delete(setUpKey("resources/subscribe", params));
    if (["initialize", "logging/setLevel", "resources/subscribe"].includes(method)) this.#asked.set(id, message);
  }

  #answered(id: RequestId, line: string): void {
    const asked = this.#asked.get(id);
    if (asked && messagesIn(line).some(({ result }) => result))
      this.#setUp.set(setUpKey(asked.method, asked.params), asked);
    this.#asked.delete(id);
    this.#open.delete(id);
    this.#listens.delete(id);
  }
}
