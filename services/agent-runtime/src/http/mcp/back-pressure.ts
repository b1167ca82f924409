import { limits } from "../../contracts/limits.ts";
import type { Message } from "../../protocol/json-rpc.ts";

const LOSSY_BACKLOG = 1024 * 1024;
const FATAL_BACKLOG = 2 * limits.messageBytes;

/** A reader that falls behind first misses progress and log lines, and in the end is cut off. */
export function verdictOn({ id, method = "" }: Message, backlog: number): "send" | "drop" | "disconnect" {
  if (backlog > FATAL_BACKLOG) return "disconnect";
  const isEssential = id !== undefined || method.endsWith("/list_changed") || method.endsWith("/cancelled");
  return backlog > LOSSY_BACKLOG && !isEssential ? "drop" : "send";
}
