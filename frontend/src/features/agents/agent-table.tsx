import type { AgentView } from "@hushport/agent-runtime/contracts/agent";
import { Ban, KeyRound, SlidersHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/button";
import { Toggle } from "@/components/choice";
import { Confirm, showDialog } from "@/components/dialog";
import { Badge } from "@/components/notice";
import { Empty } from "@/components/states";
import { ago } from "@/lib/format";
import { changeAgent, revokeAgent } from "./agent-data";
import { AccessDialog } from "./agent-dialogs";

const heads = { Agent: "w-[28%]", "May use": "", "Search mode": "w-28", "Last seen": "w-32" };

function confirmRevoking(name: string): void {
  showDialog(
    <Confirm
      title={`Revoke ${name}?`}
      description="It loses its access at once, on open sessions too."
      verb="Revoke"
      action={() => revokeAgent(name)}
    />,
  );
}

function AgentRow({ agent, now }: { agent: AgentView; now: number }): ReactNode {
  const { name, allow, search, source, revoked, lastSeen } = agent;
  const canChange = source === "user" && !revoked;
  const access = revoked ? "Nothing" : (allow?.join(", ") ?? "Everything") || "Nothing";
  return (
    <tr className="h-11 border-t *:pl-4">
      <th scope="row" className="font-medium">
        <div className="flex items-center gap-2">
          <span className={`truncate ${revoked ? "text-soft" : ""}`}>{name}</span>
          {revoked && <Badge tone="bad">Revoked</Badge>}
          {source === "settings" && <Badge>settings.yaml</Badge>}
        </div>
      </th>
      <td className="truncate text-soft" title={access}>
        {access}
      </td>
      <td>
        <Toggle
          label={`Search mode for ${name}`}
          checked={search}
          disabled={!canChange}
          save={(on) => changeAgent({ name, search: on })}
        />
      </td>
      <td className="text-soft first-letter:uppercase">{lastSeen ? ago(lastSeen, now) : "never"}</td>
      <td>
        {canChange && (
          <div className="flex gap-1">
            <IconButton
              icon={SlidersHorizontal}
              label={`Change what ${name} may use`}
              onClick={() => showDialog(<AccessDialog agent={agent} />)}
            />
            <IconButton icon={Ban} label={`Revoke ${name}`} onClick={() => confirmRevoking(name)} />
          </div>
        )}
      </td>
    </tr>
  );
}

export function AgentTable({ agents, now }: { agents: readonly AgentView[]; now: number }): ReactNode {
  if (agents.length === 0) {
    return <Empty icon={KeyRound} title="No agent has access yet" text="Connect an app above, or make a token." />;
  }
  return (
    <table className="w-full table-fixed text-left">
      <thead>
        <tr className="column-heads *:pl-4 *:font-medium">
          {Object.entries(heads).map(([head, width]) => (
            <th key={head} className={width}>
              {head}
            </th>
          ))}
          <th className="w-22">
            <span className="sr-only">Actions</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {agents.map((agent) => (
          <AgentRow key={agent.name} agent={agent} now={now} />
        ))}
      </tbody>
    </table>
  );
}
