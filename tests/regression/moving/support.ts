import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { overStdio } from "../support/clients.ts";
import type { Hushport } from "../support/hushport.ts";

export function giveCursor(hushport: Hushport, mcpServers: object) {
  const file = join(hushport.userHome, ".cursor/mcp.json");
  const original = `// mine\n${JSON.stringify({ mcpServers }, null, "\t")}\n`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, original);
  const text = () => readFileSync(file, "utf8");
  return { file, original, text, entries: () => JSON.parse(text().replace("// mine", "")).mcpServers };
}

/** Starts an entry as an app in the Dock would: with none of the shell's variables. */
export const startEntry = (entry) =>
  overStdio({
    command: "/usr/bin/env",
    args: ["-i", ...Object.entries(entry.env ?? {}).map((pair) => pair.join("=")), entry.command, ...entry.args],
  });

export const toolNames = async (client) => (await client.listTools()).tools.map(({ name }) => name);
