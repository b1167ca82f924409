import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "@/api/queries";
import { Button } from "@/components/button";
import { showDialog } from "@/components/dialog";
import { Reading, Screen, Section } from "@/components/screen";
import { Loaded } from "@/components/states";
import { NewTokenDialog } from "./agent-dialogs";
import { AgentTable } from "./agent-table";
import { AppList } from "./app-list";

const LAST_SEEN_REFRESH_MS = 30_000;

export function AgentsScreen(): ReactNode {
  const setup = useApi("GET /api/agent/setup", {}, { refetchOnWindowFocus: true });
  const access = useApi("GET /api/agent/agents", {}, { refetchInterval: LAST_SEEN_REFRESH_MS });
  return (
    <Screen
      title="Agents"
      actions={
        <Button look="primary" icon={Plus} onClick={() => showDialog(<NewTokenDialog />)}>
          New token
        </Button>
      }
    >
      <Reading>
        <Section title="Apps on this machine" text="Connecting an app points its config file at Hushport.">
          <div className="card">
            <Loaded query={setup} what="the apps">
              {({ apps }) => <AppList apps={apps} />}
            </Loaded>
          </div>
        </Section>
        <Section
          title="Access"
          text="In search mode an agent sees four tools that find and call the rest, which saves its context."
        >
          <div className="card">
            <Loaded query={access} what="the agents">
              {({ agents }) => <AgentTable agents={agents} now={access.dataUpdatedAt} />}
            </Loaded>
          </div>
        </Section>
      </Reading>
    </Screen>
  );
}
