import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const HIDDEN = "--hidden";

export interface LoginItem {
  isOn(): boolean;
  turn(on: boolean): void;
}

/** Quoted for the Exec key, then escaped as any value is, as the Desktop Entry specification has it. */
const execArgument = (path: string): string =>
  `"${path.replace(/["`$\\]/g, "\\$&")}"`.replaceAll("\\", "\\\\").replaceAll("\n", "\\n").replaceAll("%", "%%");

/** Electron has login items only on macOS and Windows. */
export function linuxLoginItem(configFolder: string, executable: string): LoginItem {
  const path = join(configFolder, "autostart", "hushport.desktop");
  return {
    isOn: () => existsSync(path),
    turn(on) {
      if (!on) return rmSync(path, { force: true });
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(
        path,
        `[Desktop Entry]\nType=Application\nName=Hushport\nExec=${execArgument(executable)} ${HIDDEN}\n`,
      );
    },
  };
}
