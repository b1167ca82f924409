import { rm } from "node:fs/promises";
import { dirname } from "node:path";
import type { JsonObject } from "../../contracts/common.ts";
import { HushportError } from "../../contracts/errors.ts";
import { removeAbandonedWrites, writeAtomically } from "../../storage/files.ts";
import type { KnownAgent } from "../agent-table.ts";
import { BYTE_ORDER_MARK, type ConfigFile, readConfigFile } from "../config-file.ts";
import { type EntryEdit, editConfig } from "../edit/edit-config.ts";
import { parseConfig } from "../formats/parse-config.ts";
import { linkTarget } from "./leftovers.ts";

/** An agent's config as it was read. */
export interface AgentConfig {
  readonly agent: KnownAgent;
  readonly path: string;
  readonly file: ConfigFile | undefined;
  readonly root: JsonObject;
}

export function readAgentConfig(agent: KnownAgent, path: string): AgentConfig {
  const file = readConfigFile(path);
  return { agent, path, file, root: parseConfig(file?.text ?? "", agent.syntax, path) };
}

export function editedBytes({ agent, file, root }: AgentConfig, edits: readonly EntryEdit[]): Buffer {
  return Buffer.from((file?.hasMark ? BYTE_ORDER_MARK : "") + editConfig(file?.text ?? "", root, agent.syntax, edits));
}

export function checkUnchanged({ agent, path, file }: AgentConfig): void {
  const now = readConfigFile(path);
  if (now && file ? now.bytes.equals(file.bytes) : now === file) return;
  throw new HushportError(
    "conflict",
    `${path} changed while Hushport was working on it, so it was not written. Run the command again, with ${agent.title} closed if this repeats.`,
  );
}

/** Writes through a symlink and keeps the mode. Without bytes, it deletes the file. */
export async function replaceConfig(config: AgentConfig, bytes: Buffer | undefined): Promise<void> {
  const target = await linkTarget(config.path);
  await removeAbandonedWrites(dirname(target));
  checkUnchanged(config);
  await (bytes ? writeAtomically(target, bytes, config.file?.mode) : rm(target, { force: true }));
}
