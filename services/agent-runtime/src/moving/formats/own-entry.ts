import type { ServerEntry } from "./server-entry.ts";
import { readEntry } from "./server-entry.ts";

export const OWN_NAME = "hushport";

/** An entry that goes through Hushport. */
export interface OwnEntry {
  readonly entry: ServerEntry;
  /** The word of its command line that names Hushport. Absent for a URL. */
  readonly program?: string;
  readonly agent?: string;
  readonly connector?: string;
  readonly except: readonly string[];
}

const program = /(^|[\\/])hushport(\.js|\.cmd|\.exe|@[^\\/]*)?$/;
const gateway = /^http:\/\/(127\.0\.0\.1|localhost|\[::1\]):\d+\/mcp(\?except=(?<except>.*))?$/;

export function ownEntry(name: string, value: unknown): OwnEntry | undefined {
  let entry: ServerEntry;
  try {
    entry = readEntry(value);
  } catch {
    return undefined;
  }
  if (entry.url) {
    const match = name === OWN_NAME && gateway.exec(entry.url);
    return match ? { entry, except: match.groups?.except?.split(",") ?? [] } : undefined;
  }
  const words = [entry.command ?? "", ...entry.args];
  const valuesOf = (flag: string): string[] => words.filter((_, index) => words[index - 1] === flag);
  const before = words[words.indexOf("stdio") - 1];
  const [agent] = valuesOf("--agent");
  if (!before || !(program.test(before) || (name === OWN_NAME && agent))) return undefined;
  return { entry, program: before, agent, connector: valuesOf("--connector")[0], except: valuesOf("--except") };
}
