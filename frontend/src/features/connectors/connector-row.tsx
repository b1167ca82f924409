import { Lock } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Glyph } from "@/components/glyph";
import { Message } from "@/components/notice";
import { number } from "@/lib/format";
import { href } from "@/lib/route";
import { ConnectorMenu, EnabledSwitch, NextStepButton, type OfConnector, Status } from "./connector-actions";
import { sourceNames, targetOf } from "./status";

const columns = "grid grid-cols-[minmax(0,1fr)_7rem_2.75rem_6.25rem_4.5rem] items-center gap-x-3 px-5 xl:gap-x-7";

export function ConnectorHeads(): ReactNode {
  return (
    <div aria-hidden className={`column-heads ${columns}`}>
      <span>Connector</span>
      <span>Status</span>
      <span className="text-right">Tools</span>
      <span className="pl-2">Source</span>
    </div>
  );
}

export const ConnectorRow = memo(function ConnectorRow({ connector }: OfConnector): ReactNode {
  const { id, name, enabled, status, toolCount, source } = connector;
  const failure = status.state === "error" && status.message;
  return (
    <div className={`${columns} relative h-full border-b hover:bg-sunken`}>
      <div className="flex items-center gap-3">
        <Glyph name={name} muted={!enabled} />
        <div className="min-w-0 flex-1">
          <a
            href={href("connectors", id)}
            className={`block w-fit max-w-full truncate rounded-sm font-medium before:absolute before:inset-0 ${enabled ? "" : "text-soft"}`}
          >
            {name}
          </a>
          <div className={`truncate text-xs ${failure ? "text-bad" : "text-soft"}`}>
            {failure ? <Message text={failure} /> : targetOf(connector)}
          </div>
        </div>
        <div className="relative flex lg:pr-4">
          <NextStepButton connector={connector} />
        </div>
      </div>
      <Status connector={connector} />
      <span className="text-right text-soft tabular-nums">
        {toolCount === undefined ? "–" : number(toolCount)}
        <span className="sr-only"> tools</span>
      </span>
      <span className="flex items-center gap-1 whitespace-nowrap pl-2 text-soft text-xs">
        {source !== "user" && <Lock className="size-3" />}
        <span className="sr-only">Source: </span>
        {sourceNames[source]}
      </span>
      <div className="relative -mr-1.5 flex items-center justify-end gap-2">
        <EnabledSwitch connector={connector} />
        <ConnectorMenu connector={connector} />
      </div>
    </div>
  );
});
