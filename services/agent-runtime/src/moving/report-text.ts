import type { ImportedEntry, ImportReport, SetupReport } from "../contracts/moving.ts";

const lines = (...items: readonly (string | false | undefined)[]): string => items.filter(Boolean).join("\n");

function describeEntry(entry: ImportedEntry, dryRun: boolean): string {
  const { outcome, id, name, from, enabled, summary, secretKeys, reason } = entry;
  const verb = outcome === "added" && dryRun ? "would add" : outcome;
  const indent = " ".repeat(11);
  return lines(
    `${verb.padEnd(indent.length)}${id ?? name}${id && !enabled ? " (disabled)" : ""}, from ${from.join(", ")}`,
    outcome === "added" && indent + summary,
    outcome === "added" && secretKeys.length > 0 && `${indent}Hidden: ${secretKeys.join(", ")}`,
    reason && indent + reason,
  );
}

export function describeImport({ entries, problems }: ImportReport, dryRun: boolean): string {
  if (entries.length === 0) {
    return problems.length > 0
      ? "Nothing was imported."
      : "Found no servers in any known agent. Try `hushport import FILE`.";
  }
  const added = entries.filter(({ outcome }) => outcome === "added");
  return lines(
    ...entries.map((entry) => describeEntry(entry, dryRun)),
    `\n${dryRun ? "Would add" : "Added"} ${added.length} ${added.length === 1 ? "connector" : "connectors"}.`,
    !dryRun && added.some(({ needs }) => needs.length > 0) && "Enter the missing values in the app: `hushport open`.",
    !dryRun && added.length > 0 && "To take the keys out of an agent's config, run `hushport setup AGENT --move`.",
  );
}

export function describeSetup(title: string, report: SetupReport, mode: { undo: boolean; dryRun: boolean }): string {
  const { file, changed, diff, gains, moved, stayed, needSignIn, notes } = report;
  const { undo, dryRun } = mode;
  const done = undo ? `Put back ${file}.` : `Wrote ${file}.`;
  const idle = undo ? `There is no setup of ${title} to undo.` : `${file} is up to date.`;
  return lines(
    dryRun && diff,
    changed ? (dryRun ? `Nothing was written to ${file}.` : `${done} Restart ${title} to take it up.`) : idle,
    moved.length > 0 && `${dryRun ? "Would move" : "Moved"}: ${moved.join(", ")}`,
    ...stayed.map(({ name, reason }) => `Stayed as it was: ${name}. ${reason}`),
    needSignIn.length > 0 && `Need a sign-in: ${needSignIn.join(", ")}`,
    !undo && `${title} gains ${gains.length > 0 ? gains.join(", ") : "no other connector yet"}.`,
    ...notes,
  );
}

export function describeUninstall(report: {
  undone: readonly SetupReport[];
  onlyHere?: readonly string[];
  home: string;
}): string {
  const { undone, onlyHere, home } = report;
  return lines(
    ...undone.flatMap(({ file, changed, notes }) => [changed && `Put back ${file}.`, ...notes]),
    "Hushport has stopped.",
    !onlyHere && "The runtime could not start, so it is not known which connectors exist nowhere else.",
    onlyHere && onlyHere.length > 0 && `These connectors exist nowhere else: ${onlyHere.join(", ")}`,
    `No data was deleted. Connectors, their keys and the backups are in ${home}.`,
  );
}
