import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { app, dialog, Menu, Notification } from "electron";
import { newsBetween, type Seen, statusLine } from "./attention.ts";
import { HIDDEN } from "./autostart.ts";
import { hushport, type Installation, isRuntimeOlder, signedInLink, watchConnectors } from "./runtime.ts";
import { createTray } from "./tray.ts";
import { confinePages, showWindow } from "./window.ts";

const icon = join(app.getAppPath(), "icon.png");
const installation: Installation = {
  executable: process.execPath,
  folder: join(app.getAppPath(), "..", "hushport"),
  env: { ...process.env },
};

async function agrees(message: string, detail: string, buttons: [yes: string, no: string]): Promise<boolean> {
  return (await dialog.showMessageBox({ type: "warning", message, detail, buttons, cancelId: 1 })).response === 0;
}

async function connect(show: boolean): Promise<void> {
  try {
    const link = await signedInLink(installation);
    if (show) await showWindow(link, icon);
  } catch (error) {
    const reason = error instanceof Error ? error.message : "";
    if (await agrees("Hushport could not start", reason, ["Try Again", "Close"])) await connect(show);
  }
}

async function offerUpdate(): Promise<void> {
  if (!(await isRuntimeOlder(installation.env))) return;
  const detail = "Restarting it ends the calls that are in flight.";
  if (await agrees("An older Hushport is still running", detail, ["Restart It", "Later"])) {
    await hushport(installation, "restart").catch(() => undefined);
  }
}

const open = (): void => void connect(true);
const stopAndQuit = (): void =>
  void hushport(installation, "stop")
    .catch(() => undefined)
    .then(() => app.quit());

// Held by their text, as a notification that is garbage collected loses its click handler.
const notifications = new Map<string, Notification>();

function notify(body: string): void {
  const notification = new Notification({ title: "Hushport", body }).on("click", open);
  notifications.get(body)?.close();
  notifications.set(body, notification);
  notification.show();
}

async function reportChanges(showStatus: (status: string) => void): Promise<void> {
  let seen: readonly Seen[] = [];
  for await (const connectors of watchConnectors(installation.env)) {
    showStatus(statusLine(connectors));
    newsBetween(seen, connectors ?? []).forEach(notify);
    seen = connectors ?? seen;
  }
}

async function start(): Promise<void> {
  confinePages();
  const first = process.platform === "darwin" ? "appMenu" : "fileMenu";
  const roles = [first, "editMenu", "viewMenu", "windowMenu"] as const;
  Menu.setApplicationMenu(Menu.buildFromTemplate(roles.map((role) => ({ role }))));
  app.on("second-instance", open).on("activate", open);
  void reportChanges(createTray(icon, { open, stopAndQuit }));
  await offerUpdate();
  const atLogin =
    process.platform === "darwin" ? app.getLoginItemSettings().wasOpenedAtLogin : process.argv.includes(HIDDEN);
  await connect(!atLogin);
}

// By default Chromium's profile would land in the runtime's own folder, where names ignore case.
const profile = join(app.getPath("appData"), "Hushport Desktop");
mkdirSync(profile, { recursive: true, mode: 0o700 });
app.setPath("userData", profile);
if (app.requestSingleInstanceLock()) {
  app.enableSandbox();
  if (process.platform === "win32") app.setAppUserModelId("app.hushport.desktop");
  // Without a listener, closing the last window quits.
  app.on("window-all-closed", () => undefined);
  void app.whenReady().then(start);
} else {
  app.quit();
}
