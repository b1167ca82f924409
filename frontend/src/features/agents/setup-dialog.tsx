import type { AgentApp } from "@hushport/agent-runtime/contracts/moving";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "@/components/button";
import { Tick } from "@/components/choice";
import { Modal, showDialog } from "@/components/dialog";
import { ErrorNotice } from "@/components/notice";
import { useKeptState } from "@/lib/kept-state";
import { runSetup } from "./agent-data";
import { MoveOption, SetupNotes, SetupPreview } from "./setup-preview";

export function SetupDialog({ app, undo }: { app: AgentApp; undo?: boolean }): ReactNode {
  const [move, setMove] = useKeptState("setup.move", false);
  const [merge, setMerge] = useKeptState("setup.merge", false);
  const [http, setHttp] = useKeptState("setup.http", false);
  const request = undo ? { agent: app.agent, undo } : { agent: app.agent, move, merge: move && merge, http };
  const run = useMutation({
    mutationFn: () => runSetup(request),
    onSuccess: (report) =>
      showDialog(
        <Modal
          title={undo ? `${app.title} is back as it was` : `${app.title} is connected`}
          description="Restart it, so that it reads its config again."
          closeLabel="Done"
        >
          <SetupNotes report={report} />
        </Modal>,
      ),
  });
  return (
    <Modal
      wide
      title={undo ? `Undo the setup of ${app.title}` : `Connect ${app.title}`}
      description={undo ? "Only Hushport's own edits are reversed." : "The file is backed up first."}
      notice={<ErrorNotice error={run.error} />}
      onSubmit={run.mutate}
      actions={
        <Button type="submit" look="primary" busy={run.isPending}>
          {undo ? "Undo" : "Connect"}
        </Button>
      }
    >
      {!undo && app.ownServers > 0 && <MoveOption checked={move} onChange={setMove} />}
      {move && (
        <Tick
          label="Merge the servers into one entry"
          hint="One bridge runs in place of many, and the tools' names change."
          checked={merge}
          onChange={setMerge}
        />
      )}
      {!undo && app.acceptsHttp && (
        <Tick
          label="Connect over HTTP"
          hint="The config holds a URL and an agent token, in place of a command."
          checked={http}
          onChange={setHttp}
        />
      )}
      <SetupPreview request={request} />
    </Modal>
  );
}
