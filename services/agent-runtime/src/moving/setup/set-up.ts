import { HushportError } from "../../contracts/errors.ts";
import type { SetupReport, SetupRequest } from "../../contracts/moving.ts";
import type { Runtime } from "../../runtime.ts";
import { type KnownAgent, knownAgent } from "../agent-table.ts";
import { agentFiles, type Caller, callerOf } from "../caller.ts";
import { isSame } from "../edit/edit-config.ts";
import { OWN_NAME } from "../formats/own-entry.ts";
import { plan as planFor, saveMatches } from "../import/import-servers.ts";
import { agentEntries } from "../import/sources.ts";
import { checkUnchanged, editedBytes, readAgentConfig } from "./agent-config.ts";
import { findGatewayEntry, httpGateway, stdioGateway, tokenFor } from "./gateway-entry.ts";
import { gatewayScope } from "./gateway-scope.ts";
import { launcherCommand, writeLauncher } from "./launcher.ts";
import { maskedDiff } from "./masked-diff.ts";
import { setupNotes } from "./notes.ts";
import { EntryPlan } from "./plan-entries.ts";
import { openRecords } from "./records.ts";
import { tryMoves } from "./try-moves.ts";
import { undoSetup } from "./undo.ts";
import { writeSetup } from "./write-setup.ts";

function checkOptions(agent: KnownAgent, { move, merge, http, undo }: SetupRequest): void {
  if (undo && (move || merge || http)) throw new HushportError("usage", "--undo takes no other option but --dry-run.");
  if (merge && !move) throw new HushportError("usage", "--merge goes with --move.");
  if (http && !agent.http) {
    throw new HushportError("usage", `${agent.title} accepts only commands in its config. Leave out --http.`);
  }
}

async function undo(
  { paths, agents }: Runtime,
  agent: KnownAgent,
  caller: Caller,
  dryRun: boolean,
): Promise<SetupReport> {
  const files = (await openRecords(paths)).value.setups
    .filter((record) => record.agent === agent.name)
    .map(({ file }) => file);
  const report = await undoSetup(paths, agent, caller, dryRun);
  if (!dryRun) await agents.changeOwn((own) => own.filter(({ file }) => !files.includes(file)));
  return report;
}

export async function setUp(runtime: Runtime, url: string, request: SetupRequest): Promise<SetupReport> {
  const { move = false, merge = false, http = false, dryRun = false } = request;
  const { paths, connectors, agents } = runtime;
  const agent = knownAgent(request.agent);
  checkOptions(agent, request);
  const caller = callerOf(request.env ?? runtime.env, request.cwd);
  if (request.undo) return undo(runtime, agent, caller, dryRun);

  const files = agentFiles(agent, caller);
  const config = readAgentConfig(agent, files.main);
  const gateway = findGatewayEntry(config);
  const turnItOn = `${agent.title} has the ${OWN_NAME} entry turned off, or does not allow it. Turn it on there.`;
  if (merge && gateway.isOff) throw new HushportError("conflict", turnItOn);
  const records = await openRecords(paths);
  const record = records.value.setups.find((stored) => stored.file === config.path);
  const as = gateway.own?.agent ?? agent.name;
  const bridge = { agent, as, launcher: launcherCommand(paths, runtime.env) };

  const editable = new Set(agentEntries(agent, caller, config.path, config.root));
  const plan = await planFor(runtime, [
    ...editable,
    ...files.extra.flatMap((path) => agentEntries(agent, caller, path)),
  ]);
  const movable = move ? plan.matches.filter((match) => match.entries.some((entry) => editable.has(entry))) : [];
  if (!dryRun) {
    await saveMatches(runtime, movable);
    await agents.enrol(as);
  }
  const problems = await tryMoves(runtime, movable, { as, caller, merge, dryRun });
  const entries = new EntryPlan({
    bridge,
    move,
    merge,
    editable,
    plan,
    problems,
    record,
    connector: (id) => connectors.find(id),
  });
  checkUnchanged(config);

  const unsaved = plan.matches.map(({ connector }) => connector).filter(({ id }) => !connectors.find(id));
  const known = { stored: connectors.list(), unsaved };
  const { except, served, own, held } = gatewayScope(config.path, entries, gateway, record, known, agents.find(as));
  const after = http
    ? httpGateway(bridge, gateway, except, url, await tokenFor(runtime, as, gateway, dryRun))
    : stdioGateway(bridge, gateway, except, served);
  const edits = [...entries.edits, { path: gateway.path, before: gateway.value, after }].filter(
    (edit) => !isSame(edit.before, edit.after),
  );

  let backup: string | undefined;
  if (dryRun) editedBytes(config, edits);
  else {
    await writeLauncher(paths, { ...runtime.env, HUSHPORT_PORT: caller.env.HUSHPORT_PORT });
    if (edits.length > 0) backup = await writeSetup(paths, records, config, edits, held);
    await agents.changeOwn((all) => [...all.filter(({ file }) => file !== own.file), own], as);
  }

  const notes = [
    ...setupNotes(request, config, files, entries),
    ...(gateway.isOff ? [turnItOn] : []),
    ...(backup ? [`The backup is ${backup}.`] : []),
  ];
  return {
    agent: agent.name,
    file: config.path,
    changed: edits.length > 0,
    diff: maskedDiff(config, edits),
    gains: served.map(({ id }) => id).filter((id) => !entries.merged.has(id)),
    moved: entries.moved,
    stayed: entries.stayed,
    needSignIn: [...entries.needSignIn],
    notes,
  };
}
