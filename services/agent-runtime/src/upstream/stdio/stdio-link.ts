import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { HushportError, systemCode } from "../../contracts/errors.ts";
import { limits } from "../../contracts/limits.ts";
import { errorResponse, type Message, serialize, tooLarge } from "../../protocol/json-rpc.ts";
import { idAtEdges, LineWriter, namesMethod, splitLines } from "../../protocol/lines.ts";
import { isMessage, parseJson } from "../../protocol/parse.ts";
import type { Scrubber } from "../../secrets/scrubber.ts";
import type { Link, LinkEvents } from "../link.ts";
import { within } from "../within.ts";
import { Descendants } from "./descendants.ts";
import type { LaunchPlan } from "./launch-plan.ts";
import { OutputLog } from "./output-log.ts";
import type { ProcessRegister } from "./process-register.ts";
import { descendantsOf, endProcessGroups } from "./process-tree.ts";
import { readInTurns } from "./read-in-turns.ts";

const EXIT_WAIT_MS = 500;
const OUTPUT_WAIT_MS = 200;
const SHORTEST_MESSAGE = '{"jsonrpc":"2.0","method":""}'.length;

export interface StdioParts {
  readonly id: string;
  readonly scrubber: Scrubber;
  readonly processes: ProcessRegister;
  log(line: string): void;
}

export async function openStdioLink(plan: LaunchPlan, parts: StdioParts, events: LinkEvents): Promise<Link> {
  try {
    const { cwd, env, windowsVerbatimArguments } = plan;
    const detached = process.platform !== "win32";
    const child = spawn(plan.file, plan.args, { cwd, env, windowsVerbatimArguments, detached, windowsHide: true });
    if (child.pid === undefined) throw (await once(child, "error"))[0];
    return new StdioLink(child, child.pid, parts, events);
  } catch (error) {
    const message = `The command of ${parts.id} cannot be started (${systemCode(error)}). Check that it runs in a terminal.`;
    throw new HushportError(systemCode(error) === "ENOENT" ? "command-not-found" : "exited", message);
  }
}

class StdioLink implements Link {
  readonly #input: LineWriter;
  readonly #stderr: OutputLog;
  readonly #banners: OutputLog;
  readonly #noise: string[] = [];
  readonly #descendants: Descendants;
  readonly #exited: Promise<unknown>;
  #closing: Promise<void> | undefined;

  constructor(
    private readonly child: ChildProcessWithoutNullStreams,
    private readonly pid: number,
    private readonly parts: StdioParts,
    private readonly events: LinkEvents,
  ) {
    parts.processes.add(pid);
    this.#descendants = new Descendants(pid, parts.processes);
    this.#input = new LineWriter(child.stdin);
    this.#stderr = new OutputLog(parts.scrubber.stream(parts.id), parts.log);
    this.#banners = new OutputLog(parts.scrubber.stream(parts.id), parts.log);
    const split = splitLines({
      line: (text) => this.#read(text),
      oversized: (edges) => this.#refuse(edges, tooLarge()),
    });
    readInTurns(child.stdout, (chunk: Buffer) => {
      split(chunk);
      if (this.#noise.length > 0) this.#banners.push(`${this.#noise.splice(0).join("\n")}\n`);
    });
    readInTurns(child.stderr.setEncoding("utf8"), (text: string) => this.#stderr.push(text));
    child.stdout.on("data", () => this.#descendants.lookSoon());
    child.stdout.on("end", () => this.close());
    child.stdin.on("error", () => this.close());
    const outputEnded = new Promise((done) => child.once("close", done));
    this.#exited = once(child, "exit").then(async ([code, signal]) => {
      await within(OUTPUT_WAIT_MS, outputEnded);
      this.#reportExit(signal ? `was ended by ${signal}` : `exited with code ${code}`);
    });
  }

  send(message: Message): undefined {
    if (this.#input.backlog > limits.messageBytes) {
      throw new HushportError(
        "server-error",
        `The server of ${this.parts.id} is not reading its input. Try again later.`,
      );
    }
    this.#input.write(serialize(message));
  }

  flush(): void {
    this.#input.flush();
  }

  release(): boolean {
    return false;
  }

  useRevision(): void {}

  close(): Promise<void> {
    this.#closing ??= this.#end();
    return this.#closing;
  }

  async #end(): Promise<void> {
    const isAlive = this.child.exitCode === null && this.child.signalCode === null;
    const descendants = isAlive ? await descendantsOf(this.pid) : [];
    // Windows finds a tree only through its living root.
    if (process.platform !== "win32") {
      this.#input.flush();
      this.child.stdin.end();
      await within(EXIT_WAIT_MS, this.#exited);
    }
    if (isAlive || process.platform !== "win32") await endProcessGroups([this.pid, ...descendants]);
    await within(EXIT_WAIT_MS, this.#exited);
    for (const stream of this.child.stdio) stream?.destroy();
    await this.#descendants.end();
    this.parts.processes.remove(this.pid);
  }

  #read(text: string): void {
    let value: unknown;
    try {
      value = text.length >= SHORTEST_MESSAGE && /^\s*[{[]/.test(text) ? parseJson(text) : undefined;
    } catch (error) {
      if (error instanceof HushportError) this.#refuse(text, error);
    }
    if (isMessage(value)) this.events.message(value);
    else if (Array.isArray(value) && value.some(isMessage)) value.filter(isMessage).forEach(this.events.message);
    else this.#readNoise(text);
  }

  /** The ids of a server's own requests are not Hushport's, so such a message fails no call. */
  #refuse(text: string, error: HushportError): void {
    const id = idAtEdges(text);
    if (!namesMethod(text)) this.events.failed(id, error);
    else if (id !== undefined && this.#input.backlog < limits.messageBytes) this.send(errorResponse(id, error));
  }

  #readNoise(text: string): void {
    this.#noise.push(text);
    const id = text.includes('"jsonrpc"') && !text.includes('"method"') ? idAtEdges(text) : undefined;
    if (id === undefined) return;
    const message = `The server of ${this.parts.id} sent an answer that is not valid. See \`hushport logs ${this.parts.id}\`.`;
    this.events.failed(id, new HushportError("server-error", message));
  }

  #reportExit(how: string): void {
    const { id } = this.parts;
    const banners = this.#banners.end();
    const stderr = this.#stderr.end();
    const lastLines = stderr.length > 0 ? stderr : banners;
    const output = lastLines.length > 0 ? `\nIts last output:\n${lastLines.join("\n")}` : "";
    this.events.closed(
      new HushportError("exited", `The server of ${id} ${how}. See \`hushport logs ${id}\`.${output}`),
    );
  }
}
