import type { Socket } from "node:net";
import type { Readable, Writable } from "node:stream";
import type { BridgeHello } from "../contracts/bridge.ts";
import { HushportError } from "../contracts/errors.ts";
import { ensureRuntime, findRuntime, type RuntimeLink } from "../control/runtime-link.ts";
import { errorResponse, type RequestId, serialize, tooLarge } from "../protocol/json-rpc.ts";
import { idAtEdges, LineWriter, splitLines } from "../protocol/lines.ts";
import { attach } from "./attach.ts";
import { SessionMemory } from "./memory.ts";

const LOOK_AGAIN_MS = 1_000;
const LAST_ANSWERS_MS = 1_500;
const PAUSE_BACKLOG = 4 * 1024 * 1024;

/** Carries lines between an agent and the runtime, and the session from one runtime to the next. */
export class Bridge {
  readonly #memory = new SessionMemory();
  readonly #toAgent: LineWriter;
  #toRuntime: LineWriter | undefined;
  #socket: Socket | undefined;
  #waiting: string[] = [];
  #connecting: Promise<void> | undefined;
  #hasConnected = false;
  #onAllAnswered: (() => void) | undefined;

  constructor(
    private readonly hello: Omit<BridgeHello, "resumed">,
    private readonly input: Readable,
    private readonly output: Writable,
  ) {
    this.#toAgent = new LineWriter(output);
  }

  /** Resolves when the agent has gone. It fails at once if the first connection does. */
  async run(onLink: (link: RuntimeLink) => void): Promise<void> {
    const link = await ensureRuntime(this.hello.env);
    onLink(link);
    await this.#attach(link);
    const read = splitLines({
      line: (text) => this.#fromAgent(text),
      oversized: (edges) => this.#fail([idAtEdges(edges) ?? null], tooLarge()),
    });
    this.output.on("drain", () => this.#socket?.resume());
    // Looking does not start the runtime, so that `hushport stop` holds until the agent next speaks.
    const rejoining = setInterval(() => this.#socket ?? this.#reconnect(findRuntime), LOOK_AGAIN_MS);
    await new Promise((gone) => {
      this.input.on("data", read).on("end", gone).on("error", gone);
      this.output.on("error", gone);
    });
    read(Buffer.from("\n"));
    clearInterval(rejoining);
    await this.#lastAnswers();
    this.#toAgent.flush();
    this.#socket?.removeAllListeners("close").destroy();
  }

  async #lastAnswers(): Promise<void> {
    await this.#connecting;
    if (this.#memory.openCount === 0) return;
    await new Promise<void>((done) => {
      this.#onAllAnswered = done;
      setTimeout(done, LAST_ANSWERS_MS).unref();
    });
  }

  #fromAgent(line: string): void {
    if (!line.trim()) return;
    if (!this.#toRuntime) {
      this.#waiting.push(line);
      this.input.pause();
      this.#reconnect(ensureRuntime);
      return;
    }
    this.#memory.sent(line);
    this.#toRuntime.write(line);
    if ((this.#socket?.writableLength ?? 0) > PAUSE_BACKLOG) this.input.pause();
  }

  #fromRuntime(line: string): void {
    if (this.#memory.received(line)) this.#toAgent.write(line);
    if (this.output.writableLength > PAUSE_BACKLOG) this.#socket?.pause();
    if (this.#memory.openCount === 0) this.#onAllAnswered?.();
  }

  async #attach(link: RuntimeLink): Promise<void> {
    const socket = await attach(link, { ...this.hello, resumed: this.#hasConnected }, (line) =>
      this.#fromRuntime(line),
    );
    this.#hasConnected = true;
    this.#socket = socket;
    this.#toRuntime = new LineWriter(socket);
    socket.on("drain", () => this.input.resume());
    socket.on("close", () => {
      this.#socket = this.#toRuntime = undefined;
      this.#fail(
        this.#memory.takeOpen(),
        new HushportError("runtime-unavailable", "Hushport stopped during the call, which may have run."),
      );
      this.input.resume();
    });
    for (const line of this.#memory.replay()) this.#toRuntime.write(line);
    for (const line of this.#waiting.splice(0)) this.#fromAgent(line);
  }

  #reconnect(reach: (env: BridgeHello["env"]) => Promise<RuntimeLink | undefined>): void {
    this.#connecting ??= reach(this.hello.env)
      .then((link) => link && this.#attach(link))
      .catch((error: unknown) => {
        if (reach !== ensureRuntime) return;
        for (const line of this.#waiting.splice(0)) this.#memory.sent(line);
        this.#fail(this.#memory.takeOpen(), error);
      })
      .finally(() => {
        this.#connecting = undefined;
        if (this.#waiting.length > 0) this.#reconnect(ensureRuntime);
        else this.input.resume();
      });
  }

  #fail(ids: readonly (RequestId | null)[], error: unknown): void {
    for (const id of ids) this.#toAgent.write(serialize(errorResponse(id, error)));
    if (this.#memory.openCount === 0) this.#onAllAnswered?.();
  }
}
