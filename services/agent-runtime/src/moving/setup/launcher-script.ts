import { posix, win32 } from "node:path";
import type { Environment } from "../../contracts/common.ts";

/** How the running Hushport was started. */
export interface Installation {
  readonly platform: string;
  readonly node: string;
  readonly script: string;
  readonly isElectron: boolean;
  readonly userHome: string;
  readonly env: Environment;
}

const homeVariables = ["HUSHPORT_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];
const isNewEnough = "const [a, b] = process.versions.node.split('.'); process.exit(a * 1000 + +b >= 20019 ? 0 : 1)";
const NOTHING_FOUND = "Hushport, or the Node that ran it, is gone. Install it again, then run: hushport setup AGENT";
const HEADING = "Written by hushport setup, which replaces it each time. Agents start Hushport through it.";

const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

const nodesInHome = [
  ".volta/bin/node",
  ".nvm/versions/node/*/bin/node",
  ".config/nvm/versions/node/*/bin/node",
  ".local/share/fnm/node-versions/*/installation/bin/node",
  "Library/Application\\ Support/fnm/node-versions/*/installation/bin/node",
  ".local/share/mise/installs/node/*/bin/node",
  ".asdf/installs/nodejs/*/bin/node",
  ".nodenv/versions/*/bin/node",
  ".nix-profile/bin/node",
  ".local/bin/node",
];
const nodesOnSystem = ["/opt/homebrew", "/usr/local", "/usr", "/opt/local", "/snap", "/home/linuxbrew/.linuxbrew"];

/** The same path under any other version's folder. */
function otherVersions(node: string): string[] {
  const [, before, after] = /^(.*\/(?:[\w-]*-)?v?)\d+\.\d+[^/]*(\/.*)$/.exec(node) ?? [];
  return before && after ? [`${quoted(before)}*${quoted(after)}`] : [];
}

function startElectron({ node, script, env }: Installation): string {
  if (!env.APPIMAGE) {
    return `[ -x ${quoted(node)} ] && ELECTRON_RUN_AS_NODE=1 exec ${quoted(node)} "$script" "$@"`;
  }
  // An AppImage is mounted at a new path each time it starts.
  const inside = JSON.stringify(posix.relative(node, script));
  const code = `const file = path.join(process.execPath, ${inside}); process.execArgv = []; process.argv.splice(1, 0, file); import(url.pathToFileURL(file))`;
  const image = quoted(env.APPIMAGE);
  return `[ -x ${image} ] && ELECTRON_RUN_AS_NODE=1 exec ${image} -e ${quoted(code)} -- "$@"`;
}

function shellScript(installation: Installation): string {
  const { node, script, isElectron, userHome, env } = installation;
  const candidates = [
    ...(isElectron ? [] : otherVersions(node)),
    '"$(command -v node)"',
    ...nodesInHome.map((path) => `"$HOME"/${path}`),
    ...nodesOnSystem.map((prefix) => `${prefix}/bin/node`),
  ];
  const pin = (name: string): string => (env[name] ? `export ${name}=${quoted(env[name])}` : `unset ${name}`);
  const port = env.HUSHPORT_PORT
    ? `[ -n "$HUSHPORT_PORT" ] || export HUSHPORT_PORT=${quoted(env.HUSHPORT_PORT)}\n`
    : "";
  return `#!/bin/sh
# ${HEADING}
${env.HUSHPORT_HOME ? '[ -n "$HOME" ] || ' : ""}export HOME=${quoted(userHome)}
${(env.HUSHPORT_HOME ? ["HUSHPORT_HOME"] : homeVariables).map(pin).join("\n")}
${port}script=${quoted(script)}
${isElectron ? startElectron(installation) : `[ -x ${quoted(node)} ] && [ -f "$script" ] && exec ${quoted(node)} "$script" "$@"`}

start_with() {
  node=$1
  shift
  [ -x "$node" ] && "$node" -e ${quoted(isNewEnough)} </dev/null >/dev/null 2>&1 || return
  for file in "$script" "\${node%/*}/hushport"; do
    [ -f "$file" ] && ! [ "$file" -ef "$0" ] && exec "$node" "$file" "$@"
  done
}
for candidate in \\
  ${candidates.join(" \\\n  ")}
do
  start_with "$candidate" "$@"
done
found=$("\${SHELL:-/bin/sh}" -ilc 'command -v node' </dev/null 2>/dev/null)
start_with "\${found##*
}" "$@"
echo ${quoted(NOTHING_FOUND)} >&2
exit 127
`;
}

const batchText = (text: string): string => text.replaceAll("%", "%%");

function batchScript({ node, script, isElectron, userHome, env }: Installation): string {
  const kept = { USERPROFILE: userHome, HUSHPORT_HOME: "", XDG_CONFIG_HOME: "", LOCALAPPDATA: "" };
  const pins = Object.entries(kept).map(([name, otherwise]) => `set "${name}=${batchText(env[name] || otherwise)}"`);
  const candidates = [
    "%ProgramFiles%\\nodejs\\node.exe",
    "%SystemDrive%\\Program Files\\nodejs\\node.exe",
    "%NVM_SYMLINK%\\node.exe",
    "%LOCALAPPDATA%\\Volta\\bin\\node.exe",
    "%USERPROFILE%\\AppData\\Roaming\\fnm\\aliases\\default\\node.exe",
    "%USERPROFILE%\\scoop\\apps\\nodejs\\current\\node.exe",
  ];
  const lines = [
    "@echo off",
    `rem ${HEADING}`,
    "setlocal DisableDelayedExpansion",
    '"%SystemRoot%\\System32\\chcp.com" 65001 <nul >nul 2>&1',
    ...pins,
    ...(env.HUSHPORT_PORT ? [`if not defined HUSHPORT_PORT set "HUSHPORT_PORT=${batchText(env.HUSHPORT_PORT)}"`] : []),
    ...(isElectron ? ['set "ELECTRON_RUN_AS_NODE=1"'] : []),
    `set "hushport_node=${batchText(node)}"`,
    `set "hushport_script=${batchText(win32.normalize(script))}"`,
    'if not exist "%hushport_node%" for %%N in (node.exe) do set "hushport_node=%%~$PATH:N"',
    ...candidates.map((path) => `if not exist "%hushport_node%" set "hushport_node=${path}"`),
    'if exist "%hushport_node%" if exist "%hushport_script%" goto start',
    `>&2 echo ${NOTHING_FOUND}`,
    "exit /b 127",
    ":start",
    '"%hushport_node%" "%hushport_script%" %*',
  ];
  return `${lines.join("\r\n")}\r\n`;
}

export const launcherScript = (installation: Installation): string =>
  installation.platform === "win32" ? batchScript(installation) : shellScript(installation);
