import { systemCode } from "../contracts/errors.ts";
import type { Runtime } from "../runtime.ts";
import { RUNTIME_LOG } from "../upstream/connector-log.ts";

/** An unexpected error's kind and place. Its message is left out, as it may quote a value. */
export function describeFault(error: unknown): string {
  if (!(error instanceof Error)) return "Unexpected error.";
  const stack = error.stack ?? "";
  const messageAt = stack.indexOf(error.message);
  const frames = messageAt === -1 ? "" : stack.slice(messageAt + error.message.length);
  const place = /^ {4}at .*?([\w.-]+:\d+:\d+)\)?$/m.exec(frames)?.[1];
  return `Unexpected ${systemCode(error) ?? error.name}${place ? ` at ${place}` : ""}.`;
}

export function reportFault(runtime: Runtime | undefined, error: unknown): string {
  const line = describeFault(error);
  runtime?.log.write(RUNTIME_LOG, line);
  return line;
}
