import { access, constants, readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { asHushportError } from "../../contracts/errors.ts";
import type { Finding } from "../../contracts/runtime.ts";
import { readJson } from "../../storage/json-file.ts";
import type { Paths } from "../../storage/paths.ts";

const problem = (subject: string, message: string): Finding[] => [{ level: "problem", subject, message }];

async function checkOwnerOnly(path: string): Promise<Finding[]> {
  const info = await stat(path).catch(() => undefined);
  if (!info || process.platform === "win32" || (info.mode & 0o077) === 0) return [];
  const message = `Other users have access to ${path}. Run \`chmod ${info.isDirectory() ? 700 : 600}\` on it.`;
  return [{ level: info.isDirectory() ? "warning" : "problem", subject: "permissions", message }];
}

async function checkStore(path: string): Promise<Finding[]> {
  const syntax = await readJson(path).then(
    () => [],
    (error) => problem("files", asHushportError(error).message),
  );
  return [...syntax, ...(await checkOwnerOnly(path))];
}

export async function checkFiles({ data }: Paths): Promise<Finding[]> {
  const writable = await access(data, constants.R_OK | constants.W_OK).then(
    () => [],
    () => problem("files", `Cannot write in ${data}. Check the folder, or set HUSHPORT_HOME.`),
  );
  const stores = (await readdir(data).catch(() => [])).filter((name) => name.endsWith(".json"));
  const checks = await Promise.all([checkOwnerOnly(data), ...stores.map((name) => checkStore(join(data, name)))]);
  const findings = [...writable, ...checks.flat()];
  return findings.length > 0 ? findings : [{ level: "ok", subject: "files", message: `${data} is sound and private.` }];
}
