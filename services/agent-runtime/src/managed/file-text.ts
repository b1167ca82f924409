import { constants, type Stats } from "node:fs";
import { open } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { type ErrorCode, HushportError, systemCode } from "../contracts/errors.ts";
import { limits } from "../contracts/limits.ts";

export type Refuse = (reason: string, line?: number) => HushportError;

export const TOO_LARGE = `It is larger than the limit of ${limits.yamlBytes / 1024} KiB`;

export function refuser(code: ErrorCode, path: string): Refuse {
  return (reason, line) => new HushportError(code, `Cannot use ${path}${line ? `, line ${line}` : ""}. ${reason}.`);
}

/** Text and mode come from one descriptor, so both belong to the same file even while a symlink is swapped. */
export async function readYamlText(path: string, refuse: Refuse): Promise<{ text: string; stats: Stats } | undefined> {
  try {
    const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const stats = await file.stat();
      if (!stats.isFile()) throw refuse("It is not a regular file");
      const bytes = await buffer(file.createReadStream({ end: limits.yamlBytes, autoClose: false }));
      if (bytes.length > limits.yamlBytes) throw refuse(TOO_LARGE);
      return { text: new TextDecoder("utf-8", { fatal: true }).decode(bytes), stats };
    } finally {
      await file.close();
    }
  } catch (error) {
    if (error instanceof HushportError) throw error;
    if (error instanceof TypeError) throw refuse("It is not UTF-8 text. Save it as UTF-8");
    if (systemCode(error) === "ENOENT") return undefined;
    throw refuse(`It cannot be read (${systemCode(error)}). Check its path and permissions`);
  }
}
