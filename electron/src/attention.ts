import type { ConnectorView } from "@hushport/agent-runtime/connector-contract";

export type Seen = Pick<ConnectorView, "id" | "name" | "status" | "changedTools">;

const needsSignIn = (view?: Seen): boolean => view?.status.state === "auth-required";

/** What to notify a person of: only what is new since the last look. */
export function newsBetween(before: readonly Seen[], after: readonly Seen[]): string[] {
  const earlier = new Map(before.map((view) => [view.id, view]));
  return after.flatMap((view) => {
    const was = earlier.get(view.id);
    return [
      ...(needsSignIn(view) && !needsSignIn(was) ? [`${view.name} needs you to sign in.`] : []),
      ...((view.changedTools ?? 0) > (was?.changedTools ?? 0) ? [`${view.name} has changed its tools.`] : []),
    ];
  });
}

export function statusLine(connectors: readonly Seen[] | undefined): string {
  if (!connectors) return "Not running";
  const enabled = connectors.filter(({ status }) => status.state !== "disabled");
  const waiting = enabled.filter((view) => needsSignIn(view) || view.status.state === "error" || view.changedTools);
  const running = `Running: ${enabled.length} ${enabled.length === 1 ? "connector" : "connectors"}`;
  return waiting.length > 0 ? `${running}, ${waiting.length} to look at` : running;
}
