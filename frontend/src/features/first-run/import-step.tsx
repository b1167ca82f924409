import { Blocks, Import } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "@/api/queries";
import { Button } from "@/components/button";
import { ErrorNotice } from "@/components/notice";
import { Empty, Loaded } from "@/components/states";
import { count } from "@/lib/format";
import { FoundServers, useImport } from "./found-servers";
import { Step } from "./step";

export function ImportStep({ onDone }: { onDone: (tookAll: boolean) => void }): ReactNode {
  const preview = useApi("POST /api/agent/import", { dryRun: true }, { gcTime: 0 });
  const choice = useImport(preview.data, () => onDone(choice.left.length === 0));
  const { chosen, run } = choice;
  return (
    <Step
      index={0}
      title="Bring in the servers that you already use"
      text="Hushport looks in the config files of this machine's agents. Importing starts nothing and changes none of them."
      actions={
        <>
          <Button look={chosen.length > 0 ? "quiet" : "plain"} onClick={() => onDone(false)}>
            Skip to agents
          </Button>
          {chosen.length > 0 && (
            <Button look="primary" icon={Import} busy={run.isPending} onClick={() => run.mutate()}>
              Import {count(chosen.length, "server")}
            </Button>
          )}
        </>
      }
    >
      <ErrorNotice error={run.error} />
      <Loaded query={preview} what="your agents' servers">
        {(report) => (
          <>
            <FoundServers preview={report} choice={choice} />
            {report.entries.length === 0 && (
              <div className="card">
                <Empty
                  icon={Blocks}
                  title="No servers found"
                  text="No agent here has one yet. Choose Add connector above, and paste a URL, a command line or a config snippet."
                />
              </div>
            )}
          </>
        )}
      </Loaded>
    </Step>
  );
}
