import type { SetupReport, SetupRequest } from "@hushport/agent-runtime/contracts/moving";
import type { ReactNode } from "react";
import { useApi } from "@/api/queries";
import { Tick } from "@/components/choice";
import { Diff, linesOfPatch } from "@/components/diff";
import { ErrorNotice, Message } from "@/components/notice";
import { Skeleton } from "@/components/states";

export function MoveOption(props: { checked: boolean; onChange: (move: boolean) => void }): ReactNode {
  return (
    <Tick
      {...props}
      label="Move the servers' keys out of the config"
      hint="Each server is imported and tested, then runs through Hushport under the name that it has now."
    />
  );
}

export function SetupNotes({ report }: { report: SetupReport }): ReactNode {
  const listed = (lead: string, names: readonly string[]): string[] =>
    names.length > 0 ? [`${lead}: ${names.join(", ")}.`] : [];
  const notes = [
    ...listed("Runs through Hushport", report.moved),
    ...listed("It also gets", report.gains),
    ...listed("Needs a sign-in", report.needSignIn),
    ...report.stayed.map(({ name, reason }) => `${name} stays as it was: ${reason}`),
    ...report.notes,
  ];
  return (
    <ul className="wrap-anywhere list-disc space-y-0.5 pl-4 text-soft empty:hidden">
      {notes.map((note) => (
        <li key={note}>
          <Message text={note} />
        </li>
      ))}
    </ul>
  );
}

export function SetupPreview({ request }: { request: SetupRequest }): ReactNode {
  const { data: report, error } = useApi("POST /api/agent/setup", { ...request, dryRun: true }, { gcTime: 0 });
  if (!report) return error ? <ErrorNotice error={error} /> : <Skeleton />;
  return (
    <>
      <div className="card">
        <div className="wrap-anywhere border-b px-3 py-1.5 text-soft text-xs">{report.file}</div>
        {report.diff ? (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
          <div tabIndex={0} className="max-h-64 overflow-y-auto -outline-offset-2">
            <Diff lines={linesOfPatch(report.diff)} />
          </div>
        ) : (
          <p className="bg-sunken px-3 py-2 text-soft">Nothing in this file changes.</p>
        )}
      </div>
      <SetupNotes report={report} />
    </>
  );
}
