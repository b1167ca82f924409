import type { ServerEntry } from "./server-entry.ts";

const MAX_LENGTH = 64;

export function idFromName(name: string): string {
  const id = name.toLowerCase().replace(/[^a-z0-9_-]+/g, "-");
  return id
    .replace(/^[-_]+/, "")
    .slice(0, MAX_LENGTH)
    .replace(/-+$/, "");
}

export function freeId(wanted: string, isTaken: (id: string) => boolean): string {
  let id = wanted;
  for (let count = 2; isTaken(id); count++) id = `${wanted.slice(0, MAX_LENGTH - `-${count}`.length)}-${count}`;
  return id;
}

const runner = /^(npx|bunx|pnpx|uvx|pipx|node|python3?)$/;
const baseName = (path: string): string => (path.split(/[\\/]/).at(-1) ?? "").replace(/@.*|\.\w+$/g, "");

/** For an entry without a usable name. It reads only what is never secret: the host, the program or the package. */
export function suggestId({ url, command = "", args }: ServerEntry): string {
  if (url) {
    const labels = URL.canParse(url) ? new URL(url).hostname.split(".") : [];
    return idFromName(labels.find((label) => !/^(www|mcp|api|\d+)$/.test(label)) ?? "") || "server";
  }
  const target = runner.test(baseName(command)) && args.find((word) => !/^(-y|--yes|-m|run)$/.test(word));
  const name = baseName(target && /^[\w@./\\:-]+$/.test(target) && !/^-|:\/\//.test(target) ? target : command);
  return idFromName(name.replace(/^(mcp-)?(server-)?|(-mcp)?(-server)?$/g, "")) || "server";
}
