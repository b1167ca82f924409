import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { JsonObject } from "../contracts/common.ts";
import { objectOr } from "../protocol/json-rpc.ts";

/** The first root, where that is a folder on this machine. */
export function firstRootFolder(answer: JsonObject | undefined): string | undefined {
  const [first] = Array.isArray(answer?.roots) ? answer.roots : [];
  try {
    const path = fileURLToPath(String(objectOr(first).uri)).replace(/(?<=[^:])[\\/]$/, "");
    return statSync(path).isDirectory() ? path : undefined;
  } catch {
    return undefined;
  }
}
