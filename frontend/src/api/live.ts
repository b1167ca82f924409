import type { Input, Output } from "@hushport/agent-runtime/contracts/api";
import type { RuntimeEvent } from "@hushport/agent-runtime/contracts/runtime";
import { connection, stream } from "./client";
import { cached, queryClient, refresh } from "./queries";

export const KEPT_CALLS = 5000;
const KEPT_LOG_LINES = 2000;
const CHANNEL = "hushport.events";

type Feed = "GET /api/agent/activity" | "GET /api/agent/logs";

function extend<E extends Feed>(endpoint: E, grow: (data: Output<E>, input: Input<E>) => Output<E>): void {
  for (const { queryKey } of queryClient.getQueryCache().findAll({ queryKey: [endpoint], type: "active" })) {
    const input = queryKey[1] as Input<E>;
    const data = cached(endpoint, input);
    if (data) queryClient.setQueryData(queryKey, grow(data, input));
  }
}

function refreshCatalogues(): void {
  const { connectors = [] } = cached("GET /api/agent/connectors", {}) ?? {};
  for (const { queryKey, state } of queryClient.getQueryCache().findAll({
    queryKey: ["GET /api/agent/connectors/catalogue"],
  })) {
    const { id } = queryKey[1] as { id: string };
    const connector = connectors.find((view) => view.id === id);
    // Reading a catalogue that failed starts its server, which would change its status again, without end.
    const worthReading = state.status === "success" || connector?.status.state === "ready";
    if (connector?.enabled && worthReading) void queryClient.invalidateQueries({ queryKey });
  }
}

async function apply(event: RuntimeEvent): Promise<void> {
  switch (event.type) {
    case "hello":
      return refresh(
        "GET /api/agent/connectors",
        "GET /api/agent/agents",
        "GET /api/agent/activity",
        "GET /api/agent/logs",
      );
    case "connectors":
      await refresh("GET /api/agent/connectors");
      refreshCatalogues();
      return refresh("GET /api/agent/connectors/changes");
    case "agents":
      return refresh("GET /api/agent/agents", "GET /api/agent/setup");
    case "activity":
      return extend("GET /api/agent/activity", ({ activity }, { agent, connector }) => {
        const wanted = event.entries.filter(
          (entry) => (!agent || entry.agent === agent) && (!connector || entry.connector === connector),
        );
        return { activity: [...activity, ...wanted].slice(-KEPT_CALLS) };
      });
    case "log":
      return extend("GET /api/agent/logs", ({ lines }, { id }) => ({
        lines: [...lines, ...event.lines.filter((line) => line.id === id)].slice(-KEPT_LOG_LINES),
      }));
  }
}

/** A browser allows six connections to a host, so one tab holds the stream and passes it on to the others. */
export function followEvents(): () => void {
  const stop = new AbortController();
  const tabs = new BroadcastChannel(CHANNEL);
  tabs.onmessage = ({ data }: MessageEvent<RuntimeEvent>) => apply(data);

  const lead = async (): Promise<void> => {
    for await (const event of stream("GET /api/agent/events", {}, stop.signal)) {
      tabs.postMessage(event);
      void apply(event);
    }
  };
  const lost = (): void => {
    if (!stop.signal.aborted && connection.get() === "ready") connection.set("offline");
  };
  navigator.locks.request(CHANNEL, { signal: stop.signal }, lead).then(lost, lost);

  return () => {
    stop.abort();
    tabs.close();
  };
}
