import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { ConnectorView } from "../connector-contract.ts";
import type { Environment } from "../contracts/common.ts";
import { asHushportError } from "../contracts/errors.ts";
import type { Finding } from "../contracts/runtime.ts";
import { findRuntime } from "../control/runtime-link.ts";
import { type Paths, resolvePaths } from "../storage/paths.ts";
import { type KnownAgent, knownAgents } from "./agent-table.ts";
import { agentFiles, type Caller, callerOf } from "./caller.ts";
import { OWN_NAME, type OwnEntry, ownEntry } from "./formats/own-entry.ts";
import { idsByMark, openLedger, stillStanding, writtenMark } from "./import/ledger.ts";
import { agentEntries } from "./import/sources.ts";
import { isLauncher, launcherCommand, launcherPath } from "./setup/launcher.ts";
import { openRecords } from "./setup/records.ts";

interface Context {
  readonly paths: Paths;
  readonly caller: Caller;
  readonly connectors: readonly ConnectorView[] | undefined;
  readonly importedIds: ReadonlyMap<string, string>;
  launcherStarts(): Promise<boolean>;
}

/** As from the Dock, with no PATH. */
function startsBare(paths: Paths, env: Environment): Promise<boolean> {
  const { command, args } = launcherCommand(paths, env);
  const options = { env: { SystemRoot: env.SystemRoot }, timeout: 30_000, windowsHide: true };
  return new Promise((done) => execFile(command, [...args, "--version"], options, (error) => done(!error)));
}

async function faultOf({ entry, program = "", connector }: OwnEntry, context: Context): Promise<string | undefined> {
  if (entry.url) {
    const url = (await findRuntime(context.caller.env).catch(() => undefined))?.url;
    return url && !entry.url.startsWith(`${url}/`) ? `the runtime is now at ${url}` : undefined;
  }
  const missing = [entry.command ?? "", program].find((path) => isAbsolute(path) && !existsSync(path));
  if (missing) return `${missing} is gone`;
  if (program !== launcherPath(context.paths)) return undefined;
  if (!(await context.launcherStarts())) return "its launcher cannot start Hushport";
  const isGone = connector && context.connectors?.every(({ id }) => id !== connector);
  return isGone ? `its connector ${connector} was removed` : undefined;
}

async function checkFile(agent: KnownAgent, file: string, wasSetUp: boolean, context: Context): Promise<Finding[]> {
  const entries = agentEntries(agent, context.caller, file).map((entry) => ({
    ...entry,
    own: ownEntry(entry.name, entry.value),
  }));
  const gateway = entries.find(({ name }) => name === OWN_NAME)?.own;
  const setup = `Run \`hushport setup ${agent.name}${gateway?.entry.url ? " --http" : ""}\`.`;
  const findings: Finding[] = [];
  const report = (level: Finding["level"], message: string): number =>
    findings.push({ level, subject: agent.name, message });

  for (const entry of entries) {
    const { name, own } = entry;
    const fault = own && (await faultOf(own, context));
    const fix = name === OWN_NAME || isLauncher(own?.program) ? setup : `Mend it in ${file}.`;
    if (fault) report("problem", `The entry ${name} no longer starts: ${fault}. ${fix}`);
    const connector = context.connectors?.find(
      ({ id }) => id === (own?.connector ?? context.importedIds.get(writtenMark(entry))),
    );
    if (own && connector?.enabled === false)
      report("warning", `The entry ${name} has no tools until you run \`hushport enable ${connector.id}\`.`);
    if (gateway && connector?.enabled && !connector.project && !gateway.except.includes(connector.id)) {
      report("warning", `The tools of ${name} appear twice. ${setup}`);
    }
  }
  if (wasSetUp && !gateway) report("warning", `${file} has lost its ${OWN_NAME} entry. ${setup}`);
  if (findings.length === 0 && entries.some(({ own }) => own)) report("ok", `${file} goes through Hushport.`);
  return findings;
}

/** For `doctor`, in the CLI's process. `connectors` is undefined when the runtime could not start. */
export async function checkSetups(
  env: Environment,
  connectors: readonly ConnectorView[] | undefined,
): Promise<Finding[]> {
  const problem = (subject: string, error: unknown): Finding[] => [
    { level: "problem", subject, message: asHushportError(error).message },
  ];
  const paths = resolvePaths(env);
  const caller = callerOf(env);
  try {
    const { setups } = (await openRecords(paths)).value;
    const importedIds = idsByMark(stillStanding((await openLedger(paths)).value.imported, connectors ?? []));
    let started: Promise<boolean> | undefined;
    const context = {
      paths,
      caller,
      connectors,
      importedIds,
      launcherStarts: () => (started ??= startsBare(paths, env)),
    };
    const checks = knownAgents.flatMap((agent) => {
      const recorded = setups.filter((record) => record.agent === agent.name).map((record) => record.file);
      return [...new Set([agentFiles(agent, caller).main, ...recorded])].map((file) => {
        const wasSetUp = recorded.includes(file);
        return checkFile(agent, file, wasSetUp, context).catch((error) => (wasSetUp ? problem(agent.name, error) : []));
      });
    });
    return (await Promise.all(checks)).flat();
  } catch (error) {
    return problem("setup", error);
  }
}
