import type { ConnectorInput, ConnectorView } from "@hushport/agent-runtime/connector-contract";
import type { Output } from "@hushport/agent-runtime/contracts/api";
import type { UseQueryResult } from "@tanstack/react-query";
import { call } from "@/api/client";
import { cached, remember, useApi } from "@/api/queries";
import { toast, toastFailure } from "@/components/toast";
import { count } from "@/lib/format";

const LIST = "GET /api/agent/connectors";

export const useConnectors = (): UseQueryResult<Output<typeof LIST>> =>
  useApi(LIST, {}, { staleTime: Number.POSITIVE_INFINITY });

export const latestView = (id: string): ConnectorView | undefined =>
  cached(LIST, {})?.connectors.find((view) => view.id === id);

export async function saveConnector(input: ConnectorInput): Promise<void> {
  await remember(LIST, {}, await call("POST /api/agent/connectors", input));
}

export async function removeConnector(id: string): Promise<void> {
  await remember(LIST, {}, await call("DELETE /api/agent/connectors", { id }));
}

let earlierChanges: Promise<unknown> = Promise.resolve();

/** Changes go one after another, so that each carries the revision that the one before it made. */
export function changeConnector(id: string, change: (view: ConnectorView) => Partial<ConnectorInput>): Promise<void> {
  const saved = earlierChanges.then(() => {
    const view = latestView(id);
    return view && saveConnector({ ...view, ...change(view) });
  });
  earlierChanges = saved.catch(() => undefined);
  return saved;
}

export function testConnector(id: string): Promise<void> {
  return call("POST /api/agent/connectors/test", { id }).then((outcome) => {
    const name = latestView(id)?.name ?? id;
    if (outcome.ok) toast("good", `${name} works, with ${count(outcome.toolCount, "tool")}`);
    else if (outcome.error.code === "auth-required") toast("warn", `${name} needs a sign-in`);
    else toast("bad", `${name} did not connect`, outcome.error.message);
  }, toastFailure);
}
