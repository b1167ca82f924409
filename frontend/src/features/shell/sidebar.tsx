import { Activity, Blocks, Bot, Import, type LucideIcon, Monitor, Moon, Sun } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "@/api/queries";
import { IconButton } from "@/components/button";
import { Logo } from "@/components/glyph";
import { ActionMenu } from "@/components/menu";
import { Badge, Dot } from "@/components/notice";
import { href, useRoute } from "@/lib/route";
import { useStore } from "@/lib/store";
import { useConnectors } from "../connectors/connector-data";
import { nextStepOf } from "../connectors/status";
import { chooseTheme, theme } from "./theme";

const themes = [
  { name: "system", label: "System", icon: Monitor },
  { name: "light", label: "Light", icon: Sun },
  { name: "dark", label: "Dark", icon: Moon },
];

function Item(props: { to: string; label: string; icon: LucideIcon; children?: ReactNode }): ReactNode {
  const [screen] = useRoute();
  return (
    <a
      href={href(props.to)}
      title={props.label}
      aria-current={screen === props.to ? "page" : undefined}
      className="flex h-8 items-center gap-2.5 rounded-md px-2.5 font-medium text-soft hover:bg-wash hover:text-ink aria-[current]:bg-track/30 aria-[current]:text-ink"
    >
      <props.icon />
      <span className="flex-1 max-lg:sr-only">{props.label}</span>
      <span aria-hidden className="-mr-1 flex max-lg:hidden">
        {props.children}
      </span>
    </a>
  );
}

export function Sidebar(): ReactNode {
  const waiting = useConnectors().data?.connectors.filter(nextStepOf).length ?? 0;
  const runtime = useApi("GET /api/agent/status", {}, { staleTime: Number.POSITIVE_INFINITY }).data;
  const chosen = useStore(theme);
  const themeIcon = themes.find(({ name }) => name === chosen)?.icon ?? Monitor;
  return (
    <aside className="flex w-14 shrink-0 flex-col px-2.5 py-2 lg:w-52">
      <div className="flex h-13.5 items-center gap-2.5 px-1.5">
        <Logo className="size-6" />
        <span className="font-semibold text-base tracking-tight max-lg:sr-only">Hushport</span>
      </div>
      <nav aria-label="Screens" className="mt-1 flex-1 space-y-0.5">
        <Item to="connectors" label="Connectors" icon={Blocks}>
          {waiting > 0 && <Badge tone="accent">{waiting}</Badge>}
        </Item>
        <Item to="agents" label="Agents" icon={Bot} />
        <Item to="activity" label="Activity" icon={Activity} />
        <Item to="import" label="Import" icon={Import} />
      </nav>
      <div className="flex items-center justify-center gap-2 pb-1.5 lg:justify-between lg:pl-2.5">
        <div className="min-w-0 text-xs max-lg:hidden">
          <Dot tone="good">Running</Dot>
          <div className="truncate pl-4 text-[11px] text-soft">{runtime && `Version ${runtime.version}`}</div>
        </div>
        <ActionMenu
          label="Theme"
          trigger={<IconButton icon={themeIcon} label="Theme" />}
          actions={themes.map(({ name, label, icon }) => ({ label, icon, run: () => chooseTheme(name) }))}
        />
      </div>
    </aside>
  );
}
