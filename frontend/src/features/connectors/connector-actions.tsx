import type { ConnectorView } from "@hushport/agent-runtime/connector-contract";
import { FileDiff, KeyRound, LogIn, type LucideIcon, Pencil, Plus, ScrollText, Trash2, Zap } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/button";
import { Toggle } from "@/components/choice";
import { Confirm, showDialog } from "@/components/dialog";
import { ActionMenu } from "@/components/menu";
import { Dot } from "@/components/notice";
import { navigate } from "@/lib/route";
import { openEditor, openKeyReplacement } from "../editor/editor";
import { openSignIn } from "../sign-in/sign-in";
import { changeConnector, removeConnector, testConnector } from "./connector-data";
import { type NextStep, nextStepOf, statusOf } from "./status";

export interface OfConnector {
  connector: ConnectorView;
}

const steps: Record<NextStep, { label: string; icon: LucideIcon; take: (connector: ConnectorView) => void }> = {
  "sign-in": { label: "Sign in", icon: LogIn, take: openSignIn },
  "missing-value": { label: "Enter the missing value", icon: KeyRound, take: openEditor },
  "replace-key": { label: "Replace the key", icon: KeyRound, take: openKeyReplacement },
  log: { label: "See the log", icon: ScrollText, take: ({ id }) => navigate("connectors", id, "log") },
  changes: { label: "Review changes", icon: FileDiff, take: ({ id }) => navigate("connectors", id, "changes") },
};

export function NextStepButton({ connector, tab }: OfConnector & { tab?: string }): ReactNode {
  const step = nextStepOf(connector);
  if (!step || step === tab) return null;
  const { label, icon, take } = steps[step];
  return (
    <Button small icon={icon} onClick={() => take(connector)}>
      {label}
    </Button>
  );
}

export function Status({ connector }: OfConnector): ReactNode {
  const { label, ...look } = statusOf(connector);
  return <Dot {...look}>{label}</Dot>;
}

export function EnabledSwitch({ connector }: OfConnector): ReactNode {
  return (
    <Toggle
      label={`Enable ${connector.name}`}
      checked={connector.enabled}
      disabled={connector.source !== "user"}
      save={(enabled) => changeConnector(connector.id, () => ({ enabled }))}
    />
  );
}

function confirmRemoval({ id, name }: ConnectorView): void {
  showDialog(
    <Confirm
      title={`Remove ${name}?`}
      description="Agents lose its tools. Its stored values and its sign-in are deleted, and cannot be got back."
      verb="Remove"
      action={() => removeConnector(id).then(() => navigate("connectors"))}
    />,
  );
}

export function ConnectorMenu({ connector }: OfConnector): ReactNode {
  const isOwn = connector.source === "user";
  return (
    <ActionMenu
      label={`Actions for ${connector.name}`}
      actions={[
        { label: "Edit", icon: Pencil, run: () => openEditor(connector) },
        connector.enabled && { label: "Test", icon: Zap, run: () => testConnector(connector.id) },
        { label: "Log", icon: ScrollText, run: () => steps.log.take(connector) },
        isOwn && { label: "Remove", icon: Trash2, danger: true, run: () => confirmRemoval(connector) },
      ]}
    />
  );
}

export function AddConnectorButton({ look = "primary" }: { look?: "primary" | "plain" }): ReactNode {
  return (
    <Button look={look} icon={Plus} onClick={() => openEditor()}>
      Add connector
    </Button>
  );
}
