import type { Duplex } from "node:stream";
import * as Redacted from "effect/Redacted";
import type { Environment } from "../contracts/common.ts";
import type { ServeFlags, StartKind } from "../contracts/managed.ts";
import { readRuntimeFile, removeRuntimeFile, runtimeFilePath } from "../control/runtime-file.ts";
import { loadManaged, type Managed } from "../managed/load-managed.ts";
import { openRuntime, type Runtime } from "../runtime.ts";
import { writeAtomically } from "../storage/files.ts";
import type { Lock } from "../storage/lock.ts";
import type { Paths } from "../storage/paths.ts";
import { RUNTIME_LOG } from "../upstream/connector-log.ts";
import { Admission, newToken } from "./admission.ts";
import { checkStores } from "./check-stores.ts";
import { type Controls, openFrontDoor } from "./front-door.ts";
import { Listener } from "./listener.ts";

export interface HostOptions {
  readonly env: Environment;
  readonly paths: Paths;
  readonly port: number;
  readonly kind: StartKind;
  readonly flags?: ServeFlags;
  readonly lock: Lock;
  warn(warning: string): void;
  /** Called once all is closed, with the error if a start or restart failed. */
  onEnd(error?: unknown): void;
}

/** The life of the runtime in this process. Starts, restarts and the stop take turns. */
export class Host implements Controls {
  readonly #listener = new Listener();
  readonly #adminToken = newToken();
  #turn: Promise<unknown> = Promise.resolve();
  #ended = false;
  url = "";
  runtime: Runtime | undefined;

  constructor(private readonly options: HostOptions) {}

  start(): Promise<void> {
    return this.#inTurn(() => this.#open(this.#loadManaged(this.options.kind)));
  }

  /** Files that cannot be read fail the restart and leave the runtime as it is. */
  restart(caller: Duplex): Promise<void> {
    return this.#inTurn(async () => {
      const managed = await this.#loadManaged("restart");
      await checkStores(this.options.paths);
      await this.#close(caller);
      await this.#open(managed, caller);
    });
  }

  stop(caller?: Duplex): Promise<void> {
    return this.#inTurn(() => this.#end(caller));
  }

  #inTurn(step: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(() => (this.#ended ? undefined : step()));
    this.#turn = done.catch(() => undefined);
    return done;
  }

  #loadManaged(kind: StartKind): Promise<Managed> {
    const { env, paths, flags } = this.options;
    return loadManaged({ env, paths, kind, flags });
  }

  async #open(loading: Managed | Promise<Managed>, caller?: Duplex): Promise<void> {
    const { env, paths, port, kind, warn } = this.options;
    try {
      const managed = await loading;
      const admission = await Admission.open(paths, this.#adminToken);
      this.runtime = await openRuntime(env, managed);
      this.runtime.scrubber.hold({
        connectorId: "hushport",
        key: "ADMIN_TOKEN",
        value: Redacted.make(this.#adminToken),
      });
      this.url ||= await this.#listener.listen(port);
      await managed.remember();
      for (const warning of managed.warnings) {
        this.runtime.log.write(RUNTIME_LOG, warning);
        warn(warning);
      }
      const facts = { url: this.url, pid: process.pid, adminToken: this.#adminToken };
      this.#listener.open(openFrontDoor(this.runtime, { ...facts, foreground: kind === "serve" }, admission, this));
      if (readRuntimeFile(paths)?.adminToken === this.#adminToken) return;
      await writeAtomically(runtimeFilePath(paths), `${JSON.stringify(facts)}\n`);
    } catch (error) {
      await this.#end(caller, error);
      throw error;
    }
  }

  async #close(caller?: Duplex): Promise<void> {
    const { runtime } = this;
    this.runtime = undefined;
    this.#listener.shut(caller);
    await runtime?.close();
  }

  async #end(caller?: Duplex, error?: unknown): Promise<void> {
    this.#ended = true;
    try {
      this.#listener.stopListening();
      removeRuntimeFile(this.options.paths);
      await this.#close(caller);
    } finally {
      await this.options.lock.release();
      this.options.onEnd(error);
    }
  }
}
