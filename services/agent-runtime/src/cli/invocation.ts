import type { Input, Output, PlainEndpoint, StreamEndpoint } from "../contracts/api.ts";
import type { Environment } from "../contracts/common.ts";
import { HushportError } from "../contracts/errors.ts";
import { callApi, streamApi } from "../control/api-client.ts";
import { remoteLink } from "../control/remote-link.ts";
import { ensureRuntime, findRuntime, type RuntimeLink } from "../control/runtime-link.ts";
import { versionNotice } from "../control/version-notice.ts";
import type { Cli } from "./context.ts";
import { ask, askSecret, harmless, harmlessJson, openBrowser, table } from "./terminal.ts";

/** One run of the command line. */
export class Invocation implements Cli {
  json = false;
  url: string | undefined;
  hasPrinted = false;
  #link: Promise<RuntimeLink> | undefined;
  readonly table = table;
  readonly ask = ask;
  readonly askSecret = askSecret;

  constructor(readonly env: Environment) {}

  get interactive(): boolean {
    return Boolean(process.stdin.isTTY && process.stderr.isTTY);
  }

  get remote(): boolean {
    return this.url !== undefined;
  }

  requireLocal(): void {
    if (this.remote) throw new HushportError("usage", "This command works on this machine only, so it takes no --url.");
  }

  async api<E extends PlainEndpoint>(endpoint: E, input: Input<E>): Promise<Output<E>> {
    return callApi(await this.#runtime(), endpoint, input);
  }

  async *stream<E extends StreamEndpoint>(endpoint: E, input: Input<E>): AsyncIterable<Output<E>> {
    yield* streamApi(await this.#runtime(), endpoint, input);
  }

  findRuntime(): Promise<RuntimeLink | undefined> {
    return this.url === undefined ? findRuntime(this.env) : remoteLink(this.url, this.env.HUSHPORT_ADMIN_TOKEN);
  }

  async isRuntimeUp(): Promise<boolean> {
    return (await this.findRuntime()) !== undefined;
  }

  print(value: unknown, text: () => string): void {
    this.hasPrinted = true;
    const output = this.json ? harmlessJson(value) : harmless(text());
    if (output) process.stdout.write(`${output}\n`);
  }

  note(text: string): void {
    process.stderr.write(`${harmless(text)}\n`);
  }

  openBrowser(url: string): Promise<void> {
    return openBrowser(this.env, url);
  }

  #runtime(): Promise<RuntimeLink> {
    this.#link ??= this.#connect();
    return this.#link;
  }

  async #connect(): Promise<RuntimeLink> {
    if (this.url !== undefined) return remoteLink(this.url, this.env.HUSHPORT_ADMIN_TOKEN);
    const link = await ensureRuntime(this.env, { warn: (warning) => this.note(`Warning: ${warning}`) });
    const notice = versionNotice(link.version);
    if (notice) this.note(notice);
    return link;
  }
}
