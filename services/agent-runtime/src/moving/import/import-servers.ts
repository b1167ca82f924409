import { isTwin, upToDate } from "../../agents/own-servers.ts";
import type { Problem } from "../../contracts/common.ts";
import { asHushportError } from "../../contracts/errors.ts";
import type { ImportedEntry, ImportReport, ImportRequest } from "../../contracts/moving.ts";
import type { Runtime } from "../../runtime.ts";
import { knownAgents } from "../agent-table.ts";
import { agentFiles, type Caller, callerOf } from "../caller.ts";
import { OWN_NAME, ownEntry } from "../formats/own-entry.ts";
import { openLedger, shapeOf, stillStanding } from "./ledger.ts";
import { type ImportPlan, type Match, planImport, type Refusal } from "./plan-import.ts";
import { discoveredEntries, fileEntries, type SourcedEntry, textEntries } from "./sources.ts";

type Importer = Pick<Runtime, "env" | "paths" | "connectors" | "agents">;

export async function plan({ paths, connectors }: Importer, entries: readonly SourcedEntry[]): Promise<ImportPlan> {
  const { imported } = (await openLedger(paths)).value;
  return planImport(entries, connectors, stillStanding(imported, connectors.list()));
}

export async function saveMatches({ paths, connectors, agents }: Importer, matches: readonly Match[]): Promise<void> {
  const ledger = await openLedger(paths);
  const byId = new Map(stillStanding(ledger.value.imported, connectors.list()).map((record) => [record.id, record]));
  const news = matches.filter(({ connector, marks }) =>
    [...marks].some((mark) => !byId.get(connector.id)?.marks.includes(mark)),
  );
  for (const { connector, marks } of news) {
    const { id } = connector;
    byId.set(id, { id, shape: shapeOf(connector), marks: [...new Set([...(byId.get(id)?.marks ?? []), ...marks])] });
  }
  if (news.length > 0) await ledger.update((file) => ({ ...file, imported: [...byId.values()] }));
  const added = matches.filter((match) => match.isNew);
  await agents.changeOwn((all) => all.map((own) => upToDate(own, connectors.list())));
  await connectors.save(
    ...added.map(({ draft, connector, enabled }) => ({ ...draft.input, id: connector.id, enabled, revision: 0 })),
  );
}

export function whyDisabled({ draft, connector, isNew, enabled, entries }: Match): string | undefined {
  if (isNew ? enabled : connector.enabled) return undefined;
  if (isNew ? draft.lacks.length > 0 : connector.needs) {
    return `It needs ${(isNew ? draft.lacks : (connector.needs ?? [])).join(", ")}.`;
  }
  if (draft.caution) return draft.caution;
  if (!isNew) return `The connector ${connector.id} is disabled.`;
  return entries.length > 1 ? "It is turned off in at least one of them." : "It is turned off there.";
}

/** By agent, the connectors that its `hushport` entry leaves out. */
function exceptedByAgent(refusals: readonly Refusal[]): Map<string, readonly string[]> {
  return new Map(
    refusals.flatMap(({ entry }) => {
      const own = entry.name === OWN_NAME && ownEntry(entry.name, entry.value);
      return own ? [[entry.from, own.except] as const] : [];
    }),
  );
}

function describeMatch(match: Match, isChosen: boolean, seeItTwice: readonly string[]): ImportedEntry {
  const { connector, entries, isNew } = match;
  const scope = connector.project && `It belongs to ${connector.project}, so it is left off /mcp.`;
  const mend =
    !scope &&
    seeItTwice.length > 0 &&
    `Run \`hushport setup\` again for ${seeItTwice.join(", ")}, or the server's tools appear twice there.`;
  const reason =
    isChosen || !isNew ? [whyDisabled(match), scope, mend].filter(Boolean).join(" ") : "It was not chosen.";
  return {
    name: entries[0]?.name || connector.name,
    from: [...new Set(entries.map((entry) => entry.from))],
    outcome: isNew ? (isChosen ? "added" : "skipped") : "exists",
    id: connector.id,
    summary: connector.url ?? [connector.command, ...(connector.args ?? [])].join(" "),
    secretKeys: [...Object.keys(connector.env), ...Object.keys(connector.headers)],
    enabled: isNew ? match.enabled : connector.enabled,
    needs: connector.needs ?? [],
    ...(reason && { reason }),
  };
}

function describeRefusal({ entry, outcome, reason }: Refusal): ImportedEntry {
  return { name: entry.name, from: [entry.from], outcome, secretKeys: [], enabled: false, needs: [], reason };
}

function readers({ files = [], text }: ImportRequest, caller: Caller): (() => SourcedEntry[])[] {
  const named = files.map((file) => () => fileEntries(file, caller));
  if (text !== undefined) return [...named, () => textEntries(text, caller)];
  if (named.length > 0) return named;
  return knownAgents.flatMap((agent) =>
    agentFiles(agent, caller).existing.map((path) => () => discoveredEntries(agent, caller, path)),
  );
}

export async function importServers(runtime: Importer, request: ImportRequest): Promise<ImportReport> {
  const problems: Problem[] = [];
  const entries = readers(request, callerOf(request.env ?? runtime.env, request.cwd)).flatMap((read) => {
    try {
      return read();
    } catch (error) {
      problems.push(asHushportError(error).toJSON());
      return [];
    }
  });
  const { matches, refusals } = await plan(runtime, entries);
  const only = request.only && new Set(request.only);
  const isChosen = (match: Match): boolean => !only || only.has(match.connector.id);
  if (!request.dryRun) await saveMatches(runtime, matches.filter(isChosen));
  const excepted = exceptedByAgent(refusals);
  const seeItTwice = ({ entries, connector }: Match): string[] =>
    [...new Set(entries.map(({ from }) => from))].filter(
      (agent) =>
        excepted.get(agent)?.includes(connector.id) === false &&
        !isTwin(runtime.agents.find(agent)?.own ?? [], connector),
    );
  const described = matches.map((match) => describeMatch(match, isChosen(match), seeItTwice(match)));
  return { entries: [...described, ...refusals.map(describeRefusal)], problems };
}
