import type { Command } from "commander";
import type { Input, Output, PlainEndpoint, StreamEndpoint } from "../contracts/api.ts";
import type { Environment } from "../contracts/common.ts";
import type { RuntimeLink } from "../control/runtime-link.ts";

/**
 * What a command may use. A command fails by throwing a HushportError: `usage` exits 2, `auth-required` 3, others 1.
 * A command's module loads at every start: it imports types only, and reaches Effect, yaml and the like by import().
 */
export interface Cli {
  readonly env: Environment;
  readonly json: boolean;
  /** Whether a person is at the terminal. */
  readonly interactive: boolean;
  /** Whether --url aims this command at another runtime. */
  readonly remote: boolean;
  /** Fails as wrong usage under --url. */
  requireLocal(): void;
  /** Starts the runtime if needed. An error answer is thrown as a HushportError. */
  api<E extends PlainEndpoint>(endpoint: E, input: Input<E>): Promise<Output<E>>;
  stream<E extends StreamEndpoint>(endpoint: E, input: Input<E>): AsyncIterable<Output<E>>;
  /** The runtime that the command is aimed at. Never starts it. */
  findRuntime(): Promise<RuntimeLink | undefined>;
  /** Never starts it. */
  isRuntimeUp(): Promise<boolean>;
  /** To stdout: `value` under --json, otherwise the text, with control characters made harmless. */
  print(value: unknown, text: () => string): void;
  /** Rows as aligned columns, the first being the headings. */
  table(rows: readonly (readonly string[])[]): string;
  /** To stderr, with control characters made harmless. */
  note(text: string): void;
  ask(question: string, signal?: AbortSignal): Promise<string>;
  /** A hidden prompt, or all of stdin less one final newline. */
  askSecret(question: string): Promise<string>;
  /** Runs $BROWSER, or the system's browser. */
  openBrowser(url: string): Promise<void>;
}

/** Adds commands to the program, which gives each --json and --url. `cli` is usable once an action runs. */
export type Register = (program: Command, cli: Cli) => void;
