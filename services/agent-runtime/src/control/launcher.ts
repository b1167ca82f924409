import { join } from "node:path";

export interface Launcher {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

/** Every built file of the runtime lies directly in its dist folder. */
export const installRoot = join(import.meta.dirname, "../../..");

/** How to run this very `hushport`, also where the only Node is the one inside the desktop app. */
export function launcher(): Launcher {
  return {
    command: process.execPath,
    args: [join(installRoot, "services/agent-runtime/dist/hushport.js")],
    env: process.versions.electron ? { ELECTRON_RUN_AS_NODE: "1" } : {},
  };
}
