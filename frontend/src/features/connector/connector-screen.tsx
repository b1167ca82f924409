import { Tabs } from "@base-ui/react/tabs";
import { useMutation } from "@tanstack/react-query";
import { ChevronRight, Pencil, Unplug, Zap } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/button";
import { Glyph } from "@/components/glyph";
import { Badge, Message, Notice } from "@/components/notice";
import { Empty, Loaded } from "@/components/states";
import { number } from "@/lib/format";
import { href, navigate } from "@/lib/route";
import {
  ConnectorMenu,
  EnabledSwitch,
  NextStepButton,
  type OfConnector,
  Status,
} from "../connectors/connector-actions";
import { testConnector, useConnectors } from "../connectors/connector-data";
import { targetOf } from "../connectors/status";
import { openEditor } from "../editor/editor";
import { ManagedNotice } from "../editor/managed-notice";
import { ChangesTab } from "./changes-tab";
import { DetailsTab } from "./details-tab";
import { LogTab } from "./log-tab";
import { PromptsTab, ResourcesTab } from "./offerings";
import { ToolsTab } from "./tools-tab";

const tabs = [
  { name: "tools", label: "Tools", Panel: ToolsTab },
  { name: "prompts", label: "Prompts", Panel: PromptsTab },
  { name: "resources", label: "Resources", Panel: ResourcesTab },
  { name: "changes", label: "Changes", Panel: ChangesTab },
  { name: "log", label: "Log", Panel: LogTab },
  { name: "details", label: "Details", Panel: DetailsTab },
];

function Heading({ connector, tab }: OfConnector & { tab?: string }): ReactNode {
  const { id, name, enabled, status } = connector;
  const test = useMutation({ mutationFn: () => testConnector(id) });
  return (
    <header className="shrink-0">
      <div className="flex h-13 items-center gap-2 border-b px-5">
        <a href={href("connectors")} className="rounded-sm font-medium text-soft hover:text-ink">
          Connectors
        </a>
        <ChevronRight className="size-3.5 text-soft" />
        <span className="min-w-0 flex-1 truncate font-medium">{id}</span>
        <Button icon={Zap} disabled={!enabled} busy={test.isPending} onClick={() => test.mutate()}>
          Test
        </Button>
        {!connector.managed && (
          <Button icon={Pencil} onClick={() => openEditor(connector)}>
            Edit
          </Button>
        )}
        <ConnectorMenu connector={connector} />
      </div>
      <div className="space-y-3 px-5 pt-4 pb-2">
        <div className="flex items-center gap-3.5">
          <Glyph large name={name} muted={!enabled} />
          <div className="min-w-0 flex-1">
            <h1 className="truncate font-semibold text-lg leading-6 tracking-tight">{name}</h1>
            <p className="truncate text-soft">{targetOf(connector)}</p>
          </div>
          <NextStepButton connector={connector} tab={tab} />
          <Status connector={connector} />
          <EnabledSwitch connector={connector} />
        </div>
        {status.message && status.state !== "auth-required" && (
          <Notice tone={status.state === "error" ? "bad" : "warn"}>
            <p className="line-clamp-4">
              <Message text={status.message} />
            </p>
          </Notice>
        )}
        <ManagedNotice connector={connector} />
      </div>
    </header>
  );
}

function Connector({ connector, tab }: OfConnector & { tab?: string }): ReactNode {
  const { id, toolCount, changedTools } = connector;
  return (
    <>
      <Heading connector={connector} tab={tab} />
      <Tabs.Root
        value={tabs.find(({ name }) => name === tab)?.name ?? "tools"}
        onValueChange={(name: string) => navigate("connectors", id, name)}
        className="flex min-h-0 flex-1 flex-col"
      >
        <Tabs.List aria-label="About this connector" className="flex shrink-0 gap-5 border-b px-5">
          {tabs.map(({ name, label }) => (
            <Tabs.Tab
              key={name}
              value={name}
              className="-mb-px flex h-10 items-center gap-1.5 border-transparent border-b-2 font-medium text-soft hover:text-ink data-active:border-brand data-active:text-ink"
            >
              {label}
              {name === "tools" && toolCount !== undefined && <Badge>{number(toolCount)}</Badge>}
              {name === "changes" && changedTools && <Badge tone="warn">{number(changedTools)}</Badge>}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {tabs.map(({ name, Panel }) => (
          <Tabs.Panel key={name} value={name} tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none">
            <Panel connector={connector} />
          </Tabs.Panel>
        ))}
      </Tabs.Root>
    </>
  );
}

export function ConnectorScreen({ id, tab }: { id: string; tab?: string }): ReactNode {
  return (
    <Loaded query={useConnectors()} what="the connector">
      {({ connectors }) => {
        const connector = connectors.find((view) => view.id === id);
        if (connector) return <Connector connector={connector} tab={tab} />;
        return (
          <Empty icon={Unplug} title="There is no such connector" text="It may have been removed.">
            <Button onClick={() => navigate("connectors")}>See all connectors</Button>
          </Empty>
        );
      }}
    </Loaded>
  );
}
