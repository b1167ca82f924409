import type { ReactNode } from "react";
import { useApi } from "@/api/queries";
import { Button } from "@/components/button";
import { closeDialog, Modal } from "@/components/dialog";
import { ErrorNotice } from "@/components/notice";
import { Loaded } from "@/components/states";
import { toast } from "@/components/toast";
import { count } from "@/lib/format";
import { navigate } from "@/lib/route";
import { FoundServers, isNew, useImport } from "./found-servers";

export function ImportDialog({ text }: { text: string }): ReactNode {
  const preview = useApi("POST /api/agent/import", { text, dryRun: true }, { gcTime: 0 });
  const choice = useImport(
    preview.data,
    ({ entries }) => {
      closeDialog();
      navigate("connectors");
      toast("good", `Imported ${count(entries.filter(isNew).length, "server")}`);
    },
    text,
  );
  return (
    <Modal
      wide
      title="Import the pasted config"
      description="Importing starts no server and overwrites nothing."
      notice={<ErrorNotice error={choice.run.error} />}
      onSubmit={choice.run.mutate}
      actions={
        <Button type="submit" look="primary" disabled={choice.chosen.length === 0} busy={choice.run.isPending}>
          Import {count(choice.chosen.length, "server")}
        </Button>
      }
    >
      <Loaded query={preview} what="the preview">
        {(report) => <FoundServers preview={report} choice={choice} />}
      </Loaded>
    </Modal>
  );
}
