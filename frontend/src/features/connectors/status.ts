import type { ConnectorView } from "@hushport/agent-runtime/connector-contract";
import type { Tone } from "@/components/notice";
import { joinArguments } from "../editor/arguments";

interface StatusLook {
  label: string;
  tone: Tone;
  hollow?: boolean;
}

const looks: Record<ConnectorView["status"]["state"], StatusLook> = {
  idle: { label: "Idle", tone: "neutral", hollow: true },
  starting: { label: "Starting", tone: "accent", hollow: true },
  ready: { label: "Ready", tone: "good" },
  "auth-required": { label: "Needs sign-in", tone: "warn" },
  error: { label: "Error", tone: "bad" },
  disabled: { label: "Disabled", tone: "neutral" },
};

export function statusOf({ needs, enabled, signIn, status }: ConnectorView): StatusLook {
  if (needs?.length) return { label: "Needs a value", tone: "warn" };
  if (enabled && signIn?.state === "waiting") return { label: "Signing in", tone: "warn", hollow: true };
  return looks[status.state];
}

export type NextStep = "sign-in" | "missing-value" | "replace-key" | "log" | "changes";

export function nextStepOf({ needs, enabled, signIn, status, source, changedTools }: ConnectorView): NextStep | null {
  if (needs?.length) return "missing-value";
  if (!enabled) return null;
  if (status.state === "auth-required" || (signIn && signIn.state !== "signed-in")) return "sign-in";
  if (status.code === "auth-rejected" && source === "user") return "replace-key";
  if (status.state === "error") return "log";
  return changedTools ? "changes" : null;
}

export const targetOf = ({ transport, url = "", command = "", args = [] }: ConnectorView): string =>
  transport === "http" ? url : joinArguments([command, ...args]);

export const sourceNames: Record<ConnectorView["source"], string> = {
  user: "You",
  settings: "settings.yaml",
  flag: "--mcp-server",
};
