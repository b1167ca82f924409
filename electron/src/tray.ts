import { app, Menu, nativeImage, Tray } from "electron";
import { HIDDEN, type LoginItem, linuxLoginItem } from "./autostart.ts";

export interface TrayActions {
  open(): void;
  stopAndQuit(): void;
}

function loginItem(): LoginItem {
  if (process.platform === "linux") return linuxLoginItem(app.getPath("appData"), process.execPath);
  return {
    isOn: () => app.getLoginItemSettings({ args: [HIDDEN] }).openAtLogin,
    turn: (openAtLogin) => app.setLoginItemSettings({ openAtLogin, args: [HIDDEN] }),
  };
}

/** Returns the function that shows a status. */
export function createTray(icon: string, { open, stopAndQuit }: TrayActions): (status: string) => void {
  const size = process.platform === "darwin" ? 18 : 32;
  const tray = new Tray(nativeImage.createFromPath(icon).resize({ width: size, height: size }));
  if (process.platform !== "darwin") tray.on("click", open);
  const login = loginItem();
  return (status) => {
    tray.setToolTip(`Hushport. ${status}`);
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: status, enabled: false },
        { label: "Open Hushport", click: open },
        { type: "separator" },
        {
          label: "Start at Login",
          type: "checkbox",
          enabled: app.isPackaged,
          checked: login.isOn(),
          click: ({ checked }) => login.turn(checked),
        },
        { type: "separator" },
        { label: "Stop the Runtime and Quit", click: stopAndQuit },
        { label: "Quit", role: "quit" },
      ]),
    );
  };
}
