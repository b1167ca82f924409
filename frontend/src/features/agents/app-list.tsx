import type { AgentApp } from "@hushport/agent-runtime/contracts/moving";
import { Bot, Plug, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/button";
import { showDialog } from "@/components/dialog";
import { Glyph } from "@/components/glyph";
import { Dot, Message } from "@/components/notice";
import { Empty } from "@/components/states";
import { count } from "@/lib/format";
import { SetupDialog } from "./setup-dialog";

function AppRow({ app }: { app: AgentApp }): ReactNode {
  const { title, connected, ownServers, problem } = app;
  const own = ownServers > 0 ? `${count(ownServers, "server")} outside Hushport` : "No servers outside Hushport";
  const connect = (): void => showDialog(<SetupDialog app={app} />);
  return (
    <li className="flex items-center gap-3 px-4 py-2.5">
      <Glyph name={title} muted={!connected} />
      <div className="min-w-0 flex-1">
        <div className="font-medium">{title}</div>
        <div className={`wrap-anywhere text-xs ${problem ? "text-bad" : "text-soft"}`}>
          <Message text={problem ?? own} />
        </div>
      </div>
      {connected && (problem || ownServers > 0) && (
        <Button small look="quiet" onClick={connect}>
          Set up again
        </Button>
      )}
      <span className="w-30">
        <Dot tone={connected ? "good" : "neutral"} hollow={!connected}>
          {connected ? "Connected" : "Not connected"}
        </Dot>
      </span>
      <div className="grid w-24">
        {connected ? (
          <Button small icon={Undo2} onClick={() => showDialog(<SetupDialog undo app={app} />)}>
            Undo
          </Button>
        ) : (
          <Button small icon={Plug} onClick={connect}>
            Connect
          </Button>
        )}
      </div>
    </li>
  );
}

export function AppList({ apps }: { apps: readonly AgentApp[] }): ReactNode {
  const installed = apps.filter((app) => app.installed);
  const absent = apps.filter((app) => !app.installed).map(({ title }) => title);
  return (
    <>
      {installed.length > 0 ? (
        <ul aria-label="Apps" className="divide-y">
          {installed.map((app) => (
            <AppRow key={app.agent} app={app} />
          ))}
        </ul>
      ) : (
        <Empty icon={Bot} title="No known agent is installed" text="Any other client can connect with a token." />
      )}
      {absent.length > 0 && (
        <p className="border-t bg-sunken px-4 py-2 text-soft text-xs">Not installed: {absent.join(", ")}.</p>
      )}
    </>
  );
}
