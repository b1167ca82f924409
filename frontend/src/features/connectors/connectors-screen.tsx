import type { ConnectorView } from "@hushport/agent-runtime/connector-contract";
import { Blocks, Import } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/button";
import { Segments } from "@/components/choice";
import { SearchBox } from "@/components/field";
import { Screen, Toolbar } from "@/components/screen";
import { Empty, Loaded, NoMatch } from "@/components/states";
import { VirtualList } from "@/components/virtual-list";
import { count } from "@/lib/format";
import { navigate } from "@/lib/route";
import { useSearch } from "@/lib/search";
import { AddConnectorButton } from "./connector-actions";
import { useConnectors } from "./connector-data";
import { ConnectorHeads, ConnectorRow } from "./connector-row";
import { nextStepOf, targetOf } from "./status";

const searchText = (view: ConnectorView): string => `${view.name} ${view.id} ${targetOf(view)}`;

function ConnectorList({ connectors }: { connectors: readonly ConnectorView[] }): ReactNode {
  const [query, setQuery] = useState("");
  const [filter, setFilter] = useState<"all" | "attention">("all");
  const found = useSearch(connectors, query, searchText).filter((view) => filter === "all" || nextStepOf(view));
  const tools = found.reduce((sum, view) => sum + (view.enabled ? (view.toolCount ?? 0) : 0), 0);
  return (
    <>
      <Toolbar>
        <SearchBox label="Search connectors" value={query} onChange={setQuery} />
        <Segments
          label="Show"
          value={filter}
          onChange={setFilter}
          options={[
            ["all", "All"],
            ["attention", "Needs attention"],
          ]}
        />
        <span role="status" className="ml-auto whitespace-nowrap pl-2 text-soft text-xs tabular-nums">
          {count(found.length, "connector")} · {count(tools, "tool")}
        </span>
      </Toolbar>
      {found.length === 0 ? (
        <NoMatch />
      ) : (
        <>
          <ConnectorHeads />
          <VirtualList label="Connectors" items={found} rowHeight={57} keyOf={({ id }) => id}>
            {(connector) => <ConnectorRow connector={connector} />}
          </VirtualList>
        </>
      )}
    </>
  );
}

export function ConnectorsScreen(): ReactNode {
  return (
    <Screen title="Connectors" actions={<AddConnectorButton />}>
      <Loaded query={useConnectors()} what="the connectors">
        {({ connectors }) =>
          connectors.length > 0 ? (
            <ConnectorList connectors={connectors} />
          ) : (
            <Empty
              icon={Blocks}
              title="No connectors yet"
              text="A connector is one MCP server. Add it once, and every agent can use it without holding its keys."
            >
              <Button icon={Import} onClick={() => navigate("import")}>
                Import from your agents
              </Button>
            </Empty>
          )
        }
      </Loaded>
    </Screen>
  );
}
