import type { ActivityEntry } from "@hushport/agent-runtime/contracts/activity";
import { Activity } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { KEPT_CALLS } from "@/api/live";
import { useApi } from "@/api/queries";
import { SearchBox, Select } from "@/components/field";
import { Badge } from "@/components/notice";
import { Screen, Toolbar } from "@/components/screen";
import { Empty, Loaded, NoMatch } from "@/components/states";
import { number } from "@/lib/format";
import { useSearch } from "@/lib/search";
import { useConnectors } from "../connectors/connector-data";
import { CallTable, outcomes } from "./call-table";
import { Charts } from "./charts";

const toolOf = ({ tool }: ActivityEntry): string => tool;

const choices = (all: string, names: readonly string[]): [string, string][] => [
  ["", all],
  ...[...new Set(names.filter(Boolean))].sort().map((name): [string, string] => [name, name]),
];

const outcomeChoices = [
  ["", "All outcomes"] as const,
  ...Object.entries(outcomes).map(([key, { label }]) => [key, label] as const),
];

export function ActivityScreen(): ReactNode {
  const [query, setQuery] = useState("");
  const [agent, setAgent] = useState("");
  const [connector, setConnector] = useState("");
  const [outcome, setOutcome] = useState("");
  const filter = { limit: KEPT_CALLS, ...(agent && { agent }), ...(connector && { connector }) };
  const calls = useApi("GET /api/agent/activity", filter, { gcTime: 0 });
  const agents = useApi("GET /api/agent/agents", {}).data?.agents ?? [];
  const connectors = useConnectors().data?.connectors ?? [];

  const recorded = calls.data?.activity;
  const newestFirst = useMemo(
    () => recorded?.filter((entry) => !outcome || entry.outcome === outcome).reverse() ?? [],
    [recorded, outcome],
  );
  const found = useSearch(newestFirst, query, toolOf);
  const agentNames = [agent, ...agents.map(({ name }) => name), ...(recorded ?? []).map((entry) => entry.agent)];
  const ids = [connector, ...connectors.map(({ id }) => id), ...(recorded ?? []).map((entry) => entry.connector)];
  const filters = [
    { "aria-label": "Agent", value: agent, onChange: setAgent, options: choices("All agents", agentNames) },
    { "aria-label": "Connector", value: connector, onChange: setConnector, options: choices("All connectors", ids) },
    { "aria-label": "Outcome", value: outcome, onChange: setOutcome, options: outcomeChoices },
  ];
  const isCut = recorded?.length === KEPT_CALLS;

  return (
    <Screen title="Activity" aside={<Badge tone="good">Live{isCut && `, latest ${number(KEPT_CALLS)} calls`}</Badge>}>
      <Toolbar>
        <SearchBox label="Search by tool" value={query} onChange={setQuery} />
        {filters.map((props) => (
          <Select key={props["aria-label"]} className="w-36" {...props} />
        ))}
      </Toolbar>
      <Loaded query={calls} what="the activity">
        {() => {
          if (found.length > 0) {
            return (
              <>
                <Charts entries={found} />
                <CallTable entries={found} />
              </>
            );
          }
          if (query || agent || connector || outcome) return <NoMatch />;
          return (
            <Empty
              icon={Activity}
              title="No calls yet"
              text="Each tool call shows here as it happens. Its arguments and its result are never recorded."
            />
          );
        }}
      </Loaded>
    </Screen>
  );
}
