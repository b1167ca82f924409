import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "@/api/queries";
import { Empty, Loaded } from "@/components/states";
import { VirtualList } from "@/components/virtual-list";
import { clock } from "@/lib/format";
import type { OfConnector } from "../connectors/connector-actions";

export function LogTab({ connector: { id } }: OfConnector): ReactNode {
  return (
    <Loaded query={useApi("GET /api/agent/logs", { id }, { gcTime: 0 })} what="the log">
      {({ lines }) =>
        lines.length > 0 ? (
          <div className="flex min-h-0 flex-1 flex-col bg-sunken py-2">
            <VirtualList log label="Log" items={lines} rowHeight={20}>
              {({ time, text }) => (
                <div className="code flex gap-4 px-5">
                  <time dateTime={time} className="shrink-0 text-soft">
                    {clock(time)}
                  </time>
                  <span className="min-w-0">{text}</span>
                </div>
              )}
            </VirtualList>
          </div>
        ) : (
          <Empty
            icon={ScrollText}
            title="The log is empty"
            text="What the server prints shows here as it happens, with credentials hidden."
          />
        )
      }
    </Loaded>
  );
}
