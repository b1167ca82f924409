import type { AgentApp, SetupReport } from "@hushport/agent-runtime/contracts/moving";
import { useMutation } from "@tanstack/react-query";
import { Bot, Plug } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApi } from "@/api/queries";
import { Button } from "@/components/button";
import { Tick } from "@/components/choice";
import { Empty, Loaded } from "@/components/states";
import { count } from "@/lib/format";
import { withMember } from "@/lib/lists";
import { runSetup } from "../agents/agent-data";
import { MoveOption, SetupPreview } from "../agents/setup-preview";
import { Step } from "./step";

export type Connected = { app: AgentApp } & ({ report: SetupReport } | { error: Error });

async function connectEach(apps: readonly AgentApp[], move: boolean): Promise<Connected[]> {
  const results: Connected[] = [];
  for (const app of apps) {
    const outcome = await runSetup({ agent: app.agent, move }).then(
      (report) => ({ report }),
      (error: Error) => ({ error }),
    );
    results.push({ app, ...outcome });
  }
  return results;
}

export function ConnectStep(props: { movesByDefault: boolean; onDone: (results: Connected[]) => void }): ReactNode {
  const setup = useApi("GET /api/agent/setup", {});
  const [left, setLeft] = useState<readonly string[]>([]);
  const [move, setMove] = useState(props.movesByDefault);
  const [connecting, setConnecting] = useState<readonly AgentApp[]>();
  const offered = connecting ?? setup.data?.apps.filter((app) => app.installed && !app.connected) ?? [];
  const chosen = offered.filter(({ agent }) => !left.includes(agent));
  const connect = useMutation({
    onMutate: () => setConnecting(offered),
    mutationFn: () => connectEach(chosen, move),
    onSuccess: props.onDone,
  });
  return (
    <Step
      index={1}
      title="Point your agents at Hushport"
      text="Each file is backed up first, and Undo on the Agents screen puts it back."
      actions={
        <>
          <Button look={chosen.length > 0 ? "quiet" : "plain"} onClick={() => props.onDone([])}>
            Skip
          </Button>
          {chosen.length > 0 && (
            <Button look="primary" icon={Plug} busy={connect.isPending} onClick={() => connect.mutate()}>
              Connect {count(chosen.length, "agent")}
            </Button>
          )}
        </>
      }
    >
      <Loaded query={setup} what="the agents">
        {() =>
          offered.length === 0 ? (
            <div className="card">
              <Empty
                icon={Bot}
                title="No agent to connect"
                text="Every known agent here is connected, or none is installed. The Agents screen makes a token for any other client."
              />
            </div>
          ) : (
            <>
              {offered.some((app) => app.ownServers > 0) && (
                <div className="card bg-sunken px-4 py-3">
                  <MoveOption checked={move} onChange={setMove} />
                </div>
              )}
              {offered.map(({ agent, title }) => (
                <section key={agent} aria-label={title} className="card space-y-3 px-4 py-3">
                  <Tick
                    label={title}
                    checked={!left.includes(agent)}
                    onChange={(ticked) => setLeft(withMember(left, agent, !ticked))}
                  />
                  {!left.includes(agent) && <SetupPreview request={{ agent, move }} />}
                </section>
              ))}
            </>
          )
        }
      </Loaded>
    </Step>
  );
}
