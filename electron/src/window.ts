import { app, BrowserWindow, session, shell } from "electron";
import { isOwnPage, mayOpenInBrowser, mayUse, webPreferences } from "./policy.ts";

let window: BrowserWindow | undefined;
let origin: string | undefined;

function openInBrowser(url: string): void {
  if (mayOpenInBrowser(url)) shell.openExternal(url).catch(() => undefined);
}

export function confinePages(): void {
  session.defaultSession.setPermissionCheckHandler((_page, permission, from) => mayUse(permission, from, origin));
  session.defaultSession.setPermissionRequestHandler((_page, permission, answer, { requestingUrl }) =>
    answer(mayUse(permission, requestingUrl, origin)),
  );
  app.on("web-contents-created", (_event, page) => {
    page.on("will-attach-webview", (event) => event.preventDefault());
    page.on("will-redirect", (event) => isOwnPage(event.url, origin) || event.preventDefault());
    page.on("will-frame-navigate", (event) => {
      if (isOwnPage(event.url, origin)) return;
      event.preventDefault();
      if (event.isMainFrame) openInBrowser(event.url);
    });
    page.setWindowOpenHandler(({ url }) => {
      openInBrowser(url);
      return { action: "deny" };
    });
  });
}

/** An open window keeps its page, and what was typed in it, unless the runtime has moved. */
export async function showWindow(link: string, icon: string): Promise<void> {
  const isCurrent = window !== undefined && isOwnPage(link, origin);
  origin = new URL(link).origin;
  window ??= new BrowserWindow({
    width: 1200,
    height: 800,
    minWidth: 800,
    minHeight: 560,
    show: false,
    autoHideMenuBar: true,
    icon,
    webPreferences,
  }).once("closed", () => {
    window = undefined;
  });
  if (!isCurrent) {
    await window.loadURL(link).catch(() => {
      window?.destroy();
      throw new Error("The runtime's page did not load.");
    });
  }
  if (window?.isMinimized()) window.restore();
  window?.show();
}
