import type { ServerEntry } from "./server-entry.ts";

const wrapper = /(^|[\\/])mcp-remote(@[^\\/]*|\.cmd)?$/;
const runnerWord = /(^|[\\/])(npx|bunx|pnpx|pnpm|yarn|npm|bun|cmd)(\.cmd|\.exe)?$|^(dlx|exec|x|\/[cd]|-.*)$/i;
const needlessSwitch = /^(--allow-http|--debug|--silent|--enable-proxy|\d+)$/;
const needlessOption = /^--(transport|host|auth-timeout)$/;

/** The remote server behind an `mcp-remote` command. A wrapper with an option that would be lost stays a command. */
export function unwrapMcpRemote(entry: ServerEntry): ServerEntry | undefined {
  const words = [entry.command ?? "", ...entry.args];
  const start = words.findLastIndex((word) => wrapper.test(word) && !word.includes("://"));
  const isRun = words.slice(0, start).every((word) => runnerWord.test(word) || wrapper.test(word));
  if (start === -1 || !isRun) return undefined;

  const fill = (text: string): string =>
    text.replace(/\$\{(\w+)\}/g, (written, name) => (Object.hasOwn(entry.env, name) ? `${entry.env[name]}` : written));
  const headers: [string, string][] = [];
  const denyTools = [...entry.denyTools];
  let url: string | undefined;
  for (let index = start + 1; index < words.length; index++) {
    const word = words[index] ?? "";
    if (word === "--header") {
      const [, name, value] = /^([\w-]+):(.*)$/s.exec(words[++index] ?? "") ?? [];
      if (!name) return undefined;
      headers.push([name, fill(value ?? "").trim()]);
    } else if (word === "--ignore-tool" && !words[index + 1]?.includes("*")) denyTools.push(words[++index] ?? "");
    else if (needlessOption.test(word)) index++;
    else if (url === undefined && /^(https?:|[${])/.test(word)) url = fill(word);
    else if (!needlessSwitch.test(word)) return undefined;
  }
  if (url === undefined) return undefined;
  const remote = { url, headers: Object.fromEntries(headers), denyTools };
  return { ...entry, ...remote, command: undefined, args: [], env: {}, cwd: undefined, passEnv: [] };
}
