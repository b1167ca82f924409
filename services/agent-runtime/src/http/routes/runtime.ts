import { once } from "node:events";
import type { ActivityEntry } from "../../contracts/activity.ts";
import type { LogLine } from "../../contracts/catalogue.ts";
import type { Events } from "../../contracts/events.ts";
import type { runtimeEndpoints } from "../../contracts/runtime.ts";
import type { Runtime } from "../../runtime.ts";
import type { Admission } from "../admission.ts";
import type { Exchange, Handlers } from "../handlers.ts";
import { type HostFacts, statusOf } from "../status.ts";

const COALESCE_MS = 50;
const connectorEvents = ["connector", "grant", "review", "catalogue", "status"] as const;

async function followEvents(events: Events, { emit, signal }: Exchange<"GET /api/agent/events">): Promise<void> {
  const due = new Set<"connectors" | "agents">();
  const announce = (type: "connectors" | "agents") => (): void => {
    if (due.has(type)) return;
    due.add(type);
    setTimeout(() => due.delete(type) && emit({ type }), COALESCE_MS).unref();
  };
  const onConnectors = announce("connectors");
  const onAgents = announce("agents");
  const onActivity = (entries: readonly ActivityEntry[]): void => emit({ type: "activity", entries });
  const onLog = (lines: readonly LogLine[]): void => emit({ type: "log", lines });
  const listen = (how: "on" | "off"): void => {
    for (const name of connectorEvents) events[how](name, onConnectors);
    events[how]("agent", onAgents)[how]("activity", onActivity)[how]("log", onLog);
  };
  listen("on");
  emit({ type: "hello" });
  if (!signal.aborted) await once(signal, "abort");
  listen("off");
}

export function runtimeRoutes(
  runtime: Runtime,
  host: HostFacts,
  admission: Admission,
): Handlers<typeof runtimeEndpoints> {
  return {
    "POST /api/session": async ({ key }) => ({ token: await admission.startSession(key, host.url) }),
    "POST /api/agent/session/link": () => ({ url: `${host.url}/#key=${admission.issueKey()}` }),
    "GET /api/agent/status": () => statusOf(runtime.paths, host),
    "GET /api/agent/events": (_input, exchange) => followEvents(runtime.events, exchange),
  };
}
