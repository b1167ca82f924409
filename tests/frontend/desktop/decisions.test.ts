import { expect, test } from "bun:test";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { newsBetween, statusLine } from "../../../electron/src/attention.ts";
import { linuxLoginItem } from "../../../electron/src/autostart.ts";
import { isOwnPage, mayOpenInBrowser, mayUse } from "../../../electron/src/policy.ts";

const origin = "http://127.0.0.1:4874";
const view = (state: string, changedTools?: number) => ({ id: "docs", name: "Docs", status: { state }, changedTools });

test("navigation is held to the runtime's origin", () => {
  expect(isOwnPage(`${origin}/agents#key=x`, origin)).toBe(true);
  const others = [
    "http://127.0.0.1:48741/",
    `${origin}@other.example/`,
    `blob:${origin}/x`,
    "file:///x",
    "about:blank",
    "",
  ];
  expect(others.filter((url) => isOwnPage(url, origin))).toEqual([]);
  expect(isOwnPage(origin, undefined)).toBe(false);
});

test("only https and loopback links go to the system's browser", () => {
  const allowed = ["https://issuer.example/authorize", "http://localhost:9000/", "http://[::1]:1/"];
  const refused = [
    "http://issuer.example/",
    "http://localhost.example/",
    "file://localhost/x",
    "javascript:1",
    "ssh://x",
    "x",
  ];
  expect([...allowed, ...refused].filter(mayOpenInBrowser)).toEqual(allowed);
});

test("every permission is denied but the own page's copy button", () => {
  const asked = [
    "media",
    "geolocation",
    "notifications",
    "clipboard-read",
    "openExternal",
    "clipboard-sanitized-write",
  ];
  expect(asked.filter((permission) => mayUse(permission, origin, origin))).toEqual(["clipboard-sanitized-write"]);
  expect(mayUse("clipboard-sanitized-write", "https://other.example", origin)).toBe(false);
});

test("a needed sign-in or a changed tool is news once", () => {
  expect(newsBetween([view("ready")], [view("auth-required")])).toEqual(["Docs needs you to sign in."]);
  expect(newsBetween([view("ready", 1)], [view("ready", 2)])).toEqual(["Docs has changed its tools."]);
  expect(newsBetween([view("auth-required", 2)], [view("auth-required", 1)])).toEqual([]);
});

test("the tray's status", () => {
  expect(statusLine(undefined)).toBe("Not running");
  expect(statusLine([view("idle"), view("disabled")])).toBe("Running: 1 connector");
  expect(statusLine([view("idle"), view("error")])).toBe("Running: 2 connectors, 1 to look at");
});

test("start at login on Linux quotes the program's path", () => {
  const folder = mkdtempSync(join(tmpdir(), "hushport-"));
  const item = linuxLoginItem(folder, "/opt/my $apps/100%/hushport");
  item.turn(true);
  const entry = readFileSync(join(folder, "autostart/hushport.desktop"), "utf8");
  expect(entry).toContain('Exec="/opt/my \\\\$apps/100%%/hushport" --hidden\n');
  item.turn(false);
  expect(item.isOn()).toBe(false);
  rmSync(folder, { recursive: true });
});
