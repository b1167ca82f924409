import { Menu } from "@base-ui/react/menu";
import { Ellipsis, type LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { IconButton } from "./button";

export interface MenuAction {
  label: string;
  icon: LucideIcon;
  run: () => void;
  danger?: boolean;
}

interface ActionMenuProps {
  label: string;
  actions: readonly (MenuAction | false)[];
  trigger?: ReactElement;
}

export function ActionMenu({ label, actions, trigger }: ActionMenuProps): ReactNode {
  return (
    <Menu.Root>
      <Menu.Trigger render={trigger ?? <IconButton icon={Ellipsis} label={label} />} />
      <Menu.Portal>
        <Menu.Positioner align="end" sideOffset={4}>
          <Menu.Popup className="min-w-40 rounded-lg border border-edge bg-raised p-1 shadow-float outline-none">
            {actions
              .filter((action) => action !== false)
              .map(({ label, icon: Icon, run, danger }) => (
                <Menu.Item
                  key={label}
                  onClick={run}
                  className={`flex h-8 cursor-default items-center gap-2.5 rounded-md px-2.5 outline-none data-highlighted:bg-track/35 ${danger ? "text-bad" : ""}`}
                >
                  <Icon className={danger ? "" : "text-soft"} />
                  {label}
                </Menu.Item>
              ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
