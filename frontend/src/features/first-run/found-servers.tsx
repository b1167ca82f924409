import { MASK } from "@hushport/agent-runtime/connector-contract";
import type { ImportedEntry, ImportReport } from "@hushport/agent-runtime/contracts/moving";
import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call } from "@/api/client";
import { refresh } from "@/api/queries";
import { Tick } from "@/components/choice";
import { Badge, Message, Notice } from "@/components/notice";
import { withMember } from "@/lib/lists";

export const isNew = (entry: ImportedEntry): boolean => entry.outcome === "added";

interface Choice {
  readonly left: readonly string[];
  readonly chosen: readonly string[];
  readonly run: UseMutationResult<ImportReport, Error, void>;
  tick(id: string, ticked: boolean): void;
}

export function useImport(
  preview: ImportReport | undefined,
  done: (report: ImportReport) => void,
  text?: string,
): Choice {
  const [left, setLeft] = useState<readonly string[]>([]);
  const offered = preview?.entries.filter(isNew).flatMap(({ id }) => id ?? []) ?? [];
  const chosen = offered.filter((id) => !left.includes(id));
  const run = useMutation({
    mutationFn: () => call("POST /api/agent/import", { text, only: chosen }),
    onSuccess: async (report) => {
      await refresh("GET /api/agent/connectors");
      done(report);
    },
  });
  return { left, chosen, run, tick: (id, ticked) => setLeft(withMember(left, id, !ticked)) };
}

const outcomes = { exists: "Already here", skipped: "Skipped", failed: "Cannot be read" };

function Preview({ entry }: { entry: ImportedEntry }): ReactNode {
  const { summary, secretKeys, needs, reason } = entry;
  const stored = secretKeys.filter((key) => !needs.includes(key));
  return (
    <>
      {summary && <span className="code line-clamp-2">{summary}</span>}
      {reason && <Message text={reason} />}
      {stored.length + needs.length > 0 && (
        <span className="mt-1 flex flex-wrap gap-1">
          {[...new Set(stored)].map((key) => (
            <Badge key={key}>
              {key} {MASK}
            </Badge>
          ))}
          {needs.length > 0 && <Badge tone="warn">Stays off until it has {needs.join(", ")}</Badge>}
        </span>
      )}
    </>
  );
}

export function FoundServers({ preview, choice }: { preview: ImportReport; choice: Choice }): ReactNode {
  return (
    <>
      {preview.problems.map(({ message }) => (
        <Notice key={message} tone="warn">
          <Message text={message} />
        </Notice>
      ))}
      {preview.entries.length > 0 && (
        <ul aria-label="Servers found" className="card divide-y">
          {preview.entries.map((entry) => (
            <li key={`${entry.id} ${entry.name} ${entry.from}`} className="flex items-start gap-4 px-4 py-3">
              <Tick
                label={entry.name || entry.id}
                hint={<Preview entry={entry} />}
                disabled={!isNew(entry)}
                checked={isNew(entry) && !choice.left.includes(entry.id ?? "")}
                onChange={(ticked) => choice.tick(entry.id ?? "", ticked)}
              />
              <span className="max-w-1/3 truncate text-soft text-xs leading-5">{entry.from.join(", ")}</span>
              {entry.outcome !== "added" && (
                <Badge tone={entry.outcome === "failed" ? "bad" : "neutral"}>{outcomes[entry.outcome]}</Badge>
              )}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
