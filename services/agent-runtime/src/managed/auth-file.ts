import type { Stats } from "node:fs";
import { AuthFile } from "./file-schemas.ts";
import { readYamlText, refuser } from "./file-text.ts";
import { isReference, REFERENCE_RULE } from "./references.ts";
import { parseYaml, type YamlDocument } from "./yaml-document.ts";

export interface AuthFileChoice {
  readonly path: string;
  /** Whether a flag or settings.yaml named it, so that it must exist. */
  readonly named: boolean;
}

export function modeProblem({ mode, uid }: Pick<Stats, "mode" | "uid">, platform: NodeJS.Platform): string | undefined {
  const forbidden = uid === 0 ? 0o037 : 0o077;
  if (platform === "win32" || (mode & forbidden) === 0) return undefined;
  const octal = (mode & 0o777).toString(8).padStart(4, "0");
  return `Its mode is ${octal}: others may have no access, and the group may only read, and only when root owns the file. Run chmod 600 on it`;
}

export function parseAuth(path: string, text: string): YamlDocument<AuthFile> {
  const document = parseYaml(text, AuthFile, refuser("broken-source", path));
  const stranger = Object.keys(document.value.mcp ?? {}).find((key) => !isReference(key));
  if (stranger !== undefined) document.reject(["mcp", stranger], REFERENCE_RULE);
  return document;
}

/** The file's text once its size and mode have passed, or undefined when there is no such file. */
export async function readAuthText(path: string): ReturnType<typeof readYamlText> {
  const refuse = refuser("broken-source", path);
  const file = await readYamlText(path, refuse);
  const problem = file?.text && modeProblem(file.stats, process.platform);
  if (problem) throw refuse(problem);
  return file;
}

/** Tokens by reference, as written. Fails with broken-source. */
export async function readTokens({ path, named }: AuthFileChoice): Promise<ReadonlyMap<string, string>> {
  const file = await readAuthText(path);
  if (!file && named) throw refuser("broken-source", path)("There is no such file. Create it, or name another");
  const entries = Object.entries(parseAuth(path, file?.text ?? "").value.mcp ?? {});
  return new Map(entries.map(([reference, { token }]) => [reference, token ?? ""]));
}
