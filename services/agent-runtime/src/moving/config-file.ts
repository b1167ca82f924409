import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { HushportError, systemCode } from "../contracts/errors.ts";
import { limits } from "../contracts/limits.ts";
import { placeOf, unreadable } from "./formats/parse-config.ts";

export const BYTE_ORDER_MARK = "\uFEFF";

export interface ConfigFile {
  readonly bytes: Buffer;
  /** Without the byte order mark. */
  readonly text: string;
  readonly hasMark: boolean;
  readonly mode: number;
}

function readBytes(path: string): Pick<ConfigFile, "bytes" | "mode"> | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw unreadable(path, undefined, "it is not a file");
    if (stats.size > limits.importBytes) {
      throw new HushportError("too-large", `${path} is over the limit of ${limits.importBytes / 2 ** 20} MiB.`);
    }
    return { bytes: readFileSync(path), mode: stats.mode & 0o7777 };
  } catch (error) {
    if (error instanceof HushportError) throw error;
    if (systemCode(error) === "ENOENT") return undefined;
    throw unreadable(path, undefined, `${systemCode(error)}. Check the path and its permissions`);
  }
}

/** Undefined when there is no such file. */
export function readConfigFile(path: string): ConfigFile | undefined {
  const file = readBytes(path);
  if (!file) return undefined;
  const text = new TextDecoder().decode(file.bytes);
  if (!isUtf8(file.bytes) || text.includes("\0")) {
    throw unreadable(
      path,
      placeOf(text, text.search(/[\0\uFFFD]/)),
      "it is not UTF-8 text. Save it as UTF-8 (Windows PowerShell's > writes UTF-16)",
    );
  }
  return { ...file, text, hasMark: file.bytes.toString("utf8", 0, 3) === BYTE_ORDER_MARK };
}
