import type { Environment } from "../contracts/common.ts";
import { HushportError } from "../contracts/errors.ts";

/** Escape sequences and direction overrides in a server's text must not act on the terminal. */
export function harmless(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
  return text.replace(/\r(?=\n)/g, "").replace(/[\0-\x08\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, "\ufffd");
}

/** The same value, with what JSON leaves raw but a terminal acts on escaped. */
export function harmlessJson(value: unknown): string {
  const escaped = (sign: string): string => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, escaped);
}

export function table(rows: readonly (readonly string[])[]): string {
  const cells = rows.map((row) => row.map((cell) => cell.replace(/\s+/g, " ")));
  const widths: number[] = [];
  for (const row of cells) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  const lineOf = (row: readonly string[]): string =>
    row.map((cell, at) => (at === row.length - 1 ? cell : cell.padEnd(widths[at] ?? 0))).join("  ");
  return cells.map((row) => lineOf(row).trimEnd()).join("\n");
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

const cancelled = (): HushportError => new HushportError("cancelled", "Cancelled.");

async function prompt(kind: "text" | "password", question: string, signal?: AbortSignal): Promise<string> {
  const prompts = await import("@clack/prompts");
  const answer = await prompts[kind]({ message: harmless(question), output: process.stderr, signal });
  if (prompts.isCancel(answer)) throw cancelled();
  return answer ?? "";
}

let pipedLines: AsyncIterator<string> | undefined;

async function nextPipedLine(signal?: AbortSignal): Promise<string> {
  const { createInterface } = await import("node:readline");
  pipedLines ??= createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  return new Promise((resolve, reject) => {
    signal?.addEventListener("abort", () => reject(cancelled()));
    pipedLines?.next().then((line) => (line.done ? reject(cancelled()) : resolve(line.value)), reject);
  });
}

export function ask(question: string, signal?: AbortSignal): Promise<string> {
  if (process.stdin.isTTY) return prompt("text", question, signal);
  process.stderr.write(`${harmless(question)}\n`);
  return nextPipedLine(signal);
}

export async function askSecret(question: string): Promise<string> {
  if (process.stdin.isTTY) return prompt("password", question);
  const { text } = await import("node:stream/consumers");
  return (await text(process.stdin)).replace(/\r?\n$/, "");
}

/** A browser that cannot be opened is no failure: the link has been printed. */
export async function openBrowser(env: Environment, url: string): Promise<void> {
  if (!/^https?:\/\//i.test(url)) return;
  if (!env.BROWSER) {
    const { default: open } = await import("open");
    await open(url).then(
      (child) => child.on("error", () => undefined),
      () => undefined,
    );
    return;
  }
  const { spawn } = await import("cross-spawn").then((module) => module.default);
  const { existsSync } = await import("node:fs");
  const [command = "", ...args] = existsSync(env.BROWSER) ? [env.BROWSER] : env.BROWSER.trim().split(/\s+/);
  const child = spawn(command, [...args, url], { env, stdio: "ignore", detached: true });
  await new Promise((done) => child.once("spawn", done).once("error", done).unref());
}
