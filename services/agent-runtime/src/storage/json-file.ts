import type * as Schema from "effect/Schema";
import { decode } from "../contracts/decode.ts";
import { HushportError } from "../contracts/errors.ts";
import { readText } from "./files.ts";

export function damagedFile(path: string, place: string, reason: string): HushportError {
  const where = place ? ` at ${place}` : "";
  return new HushportError("damaged-file", `Cannot read ${path}${where}: ${reason}. Mend the file or move it away.`);
}

async function placeOfSyntaxError(text: string): Promise<string> {
  const { visit } = await import("jsonc-parser");
  let place = "";
  const onError = (_code: number, _offset: number, _length: number, line: number, column: number): void => {
    place ||= `line ${line + 1}, column ${column + 1}`;
  };
  visit(text, { onError }, { disallowComments: true });
  return place;
}

/** The file's JSON value, or undefined when there is no such file. */
export async function readJson(path: string): Promise<unknown> {
  const text = await readText(path);
  if (text === undefined) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    throw damagedFile(path, await placeOfSyntaxError(text).catch(() => ""), "it is not valid JSON");
  }
}

/** Decodes a file's value against a schema whose `version` is the newest that this release knows. */
export function decodeFile<T>(path: string, schema: Schema.Codec<T, unknown>, json: unknown, strict = false): T {
  const onMismatch = ({ field, reason }: { field: string; reason: string }): HushportError =>
    field === "version" && reason !== "Required"
      ? damagedFile(path, field, "it is of a newer or unknown version, so upgrade Hushport")
      : damagedFile(path, field, reason);
  return decode(schema, json, { strict, onMismatch });
}
