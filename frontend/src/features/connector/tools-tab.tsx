import type { ConnectorView } from "@hushport/agent-runtime/connector-contract";
import type { Tool } from "@hushport/agent-runtime/contracts/catalogue";
import { showInvisible } from "@hushport/agent-runtime/contracts/invisible";
import { Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Toggle } from "@/components/choice";
import { SearchBox } from "@/components/field";
import { Empty, NoMatch } from "@/components/states";
import { VirtualList } from "@/components/virtual-list";
import { useKeptState } from "@/lib/kept-state";
import { withMember } from "@/lib/lists";
import { useSearch } from "@/lib/search";
import type { OfConnector } from "../connectors/connector-actions";
import { changeConnector } from "../connectors/connector-data";
import { Playground } from "../playground/playground";
import { WithOfferings } from "./offerings";

const searchText = ({ name, description = "" }: Tool): string => `${name} ${description}`;

const isOn = ({ allowTools, denyTools }: ConnectorView, tool: string): boolean =>
  (allowTools?.includes(tool) ?? true) && !denyTools?.includes(tool);

function turnTool(id: string, tool: string, on: boolean): Promise<void> {
  return changeConnector(id, ({ allowTools, denyTools }) => {
    const denied = withMember(denyTools ?? [], tool, !on && !allowTools);
    return {
      allowTools: allowTools && withMember(allowTools, tool, on),
      denyTools: denied.length > 0 ? denied : undefined,
    };
  });
}

function Tools({ connector, tools }: OfConnector & { tools: readonly Tool[] }): ReactNode {
  const [query, setQuery] = useState("");
  const [chosenName, choose] = useKeptState<string | undefined>(`tool.${connector.id}`, undefined);
  const found = useSearch(tools, query, searchText);
  const chosen = tools.find(({ name }) => name === chosenName) ?? tools[0];
  if (!chosen) return <Empty icon={Wrench} title="No tools" text="This server offers none." />;
  return (
    <div className="flex min-h-0 flex-1">
      <div className="flex w-72 shrink-0 flex-col border-r xl:w-88">
        <div className="flex px-3 pt-3 pb-2 *:max-w-none">
          <SearchBox label="Search tools" value={query} onChange={setQuery} />
        </div>
        {found.length === 0 ? (
          <NoMatch />
        ) : (
          <VirtualList label="Tools" items={found} rowHeight={52} keyOf={({ name }) => name}>
            {({ name, description }) => (
              <div
                className={`mx-3 flex h-12.5 items-center rounded-lg pr-2.5 ${name === chosen.name ? "bg-accent/10" : "hover:bg-wash"}`}
              >
                <button
                  type="button"
                  aria-current={name === chosen.name}
                  className="h-full min-w-0 flex-1 rounded-lg px-2.5 text-left -outline-offset-2"
                  onClick={() => choose(name)}
                >
                  <span className={`block truncate font-medium ${isOn(connector, name) ? "" : "text-soft"}`}>
                    {name}
                  </span>
                  <span className="block truncate text-soft text-xs">{showInvisible(description)}</span>
                </button>
                <Toggle
                  label={`Enable ${name}`}
                  checked={isOn(connector, name)}
                  disabled={connector.source !== "user"}
                  save={(on) => turnTool(connector.id, name, on)}
                />
              </div>
            )}
          </VirtualList>
        )}
      </div>
      <Playground key={chosen.name} id={connector.id} tool={chosen} isOn={isOn(connector, chosen.name)} />
    </div>
  );
}

export function ToolsTab({ connector }: OfConnector): ReactNode {
  return (
    <WithOfferings connector={connector}>{({ tools }) => <Tools connector={connector} tools={tools} />}</WithOfferings>
  );
}
