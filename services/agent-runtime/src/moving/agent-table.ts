import type { Environment, JsonObject } from "../contracts/common.ts";
import { HushportError } from "../contracts/errors.ts";
import type { VariableSyntax } from "./formats/variables.ts";

export interface Places {
  readonly platform: string;
  readonly env: Environment;
  readonly home: string;
  /** Where desktop apps keep their settings. */
  readonly apps: string;
  readonly xdgConfig: string;
}

export interface Launch {
  readonly command: string;
  readonly args: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

export interface KnownAgent {
  readonly name: string;
  readonly title: string;
  readonly syntax: "json" | "toml";
  readonly serversKey: string;
  readonly variables: readonly VariableSyntax[];
  /** Alternatives, best first: setup edits the one that the installed app reads. */
  files(places: Places): string[];
  /** Files whose servers the agent adds to those of the edited one. */
  alsoReads?(places: Places): string[];
  /** How the path of a project's own file ends. */
  readonly projectFiles?: readonly string[];
  /** A file beside the config that says which servers are off. */
  readonly switchesFile?: string;
  /** The entry's list of the variables that a server inherits, where it inherits no others. */
  readonly passEnvKey?: string;
  stdio(launch: Launch): JsonObject;
  http?(url: string, headers: Readonly<Record<string, string>>): JsonObject;
}

const plain = (launch: Launch): JsonObject => ({ ...launch });
const typed = (launch: Launch): JsonObject => ({ type: "stdio", ...launch });
const remote =
  (type?: string): KnownAgent["http"] =>
  (url, headers) => ({ ...(type && { type }), url, headers });
const usual = { syntax: "json", serversKey: "mcpServers", stdio: plain } as const;
const opencodeFiles = ({ xdgConfig }: Places, ...names: string[]): string[] =>
  names.map((name) => `${xdgConfig}/opencode/${name}`);

export const knownAgents: readonly KnownAgent[] = [
  {
    ...usual,
    name: "claude-desktop",
    title: "Claude Desktop",
    variables: [],
    files: ({ platform, env, home, apps }) => {
      const store = `${env.LOCALAPPDATA || `${home}/AppData/Local`}/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming`;
      return (platform === "win32" ? [store, apps] : [apps]).map((root) => `${root}/Claude/claude_desktop_config.json`);
    },
  },
  {
    ...usual,
    name: "claude-code",
    title: "Claude Code",
    variables: ["braced"],
    files: ({ env, home }) => [`${env.CLAUDE_CONFIG_DIR || home}/.claude.json`],
    projectFiles: [".mcp.json"],
    stdio: typed,
    http: remote("http"),
  },
  {
    ...usual,
    name: "cursor",
    title: "Cursor",
    variables: ["editor"],
    files: ({ home }) => [`${home}/.cursor/mcp.json`],
    projectFiles: [".cursor/mcp.json"],
    http: remote(),
  },
  {
    ...usual,
    name: "vscode",
    title: "VS Code",
    serversKey: "servers",
    variables: ["editor"],
    files: ({ apps }) => [`${apps}/Code/User/mcp.json`],
    alsoReads: ({ apps }) => [`${apps}/Code/User/settings.json`],
    projectFiles: [".vscode/mcp.json", ".vscode/settings.json"],
    stdio: typed,
    http: remote("http"),
  },
  {
    name: "codex",
    title: "Codex",
    syntax: "toml",
    serversKey: "mcp_servers",
    variables: [],
    files: ({ env, home }) => [`${env.CODEX_HOME || `${home}/.codex`}/config.toml`],
    projectFiles: [".codex/config.toml"],
    passEnvKey: "env_vars",
    stdio: plain,
    http: (url, headers) => ({ url, http_headers: headers }),
  },
  {
    ...usual,
    name: "windsurf",
    title: "Windsurf",
    variables: ["editor"],
    files: ({ home }) => [`${home}/.codeium/windsurf/mcp_config.json`],
    http: (serverUrl, headers) => ({ serverUrl, headers }),
  },
  {
    ...usual,
    name: "gemini",
    title: "Gemini CLI",
    variables: ["braced", "bare", "percent"],
    files: ({ env, home }) => [`${env.GEMINI_CLI_HOME || home}/.gemini/settings.json`],
    projectFiles: [".gemini/settings.json"],
    switchesFile: "mcp-server-enablement.json",
    http: remote("http"),
  },
  {
    ...usual,
    name: "zed",
    title: "Zed",
    serversKey: "context_servers",
    variables: [],
    files: ({ platform, home, apps }) => [
      platform === "win32"
        ? `${apps}/Zed/settings.json`
        : `${platform === "darwin" ? `${home}/.config` : apps}/zed/settings.json`,
    ],
    projectFiles: [".zed/settings.json"],
    http: remote(),
  },
  {
    ...usual,
    name: "cline",
    title: "Cline",
    variables: ["editor"],
    files: ({ home, apps }) =>
      [`${apps}/Code/User/globalStorage/saoudrizwan.claude-dev`, `${home}/.cline/data`].map(
        (root) => `${root}/settings/cline_mcp_settings.json`,
      ),
    http: remote("streamableHttp"),
  },
  {
    name: "opencode",
    title: "opencode",
    syntax: "json",
    serversKey: "mcp",
    variables: ["opencode"],
    files: (places) => opencodeFiles(places, "opencode.json", "opencode.jsonc"),
    alsoReads: (places) => opencodeFiles(places, "opencode.json", "opencode.jsonc", "config.json"),
    projectFiles: [".opencode/opencode.json", ".opencode/opencode.jsonc"],
    stdio: ({ command, args, env }) => ({
      type: "local",
      command: [command, ...args],
      ...(env && { environment: env }),
    }),
    http: remote("remote"),
  },
];

export function knownAgent(name: string): KnownAgent {
  const agent = knownAgents.find((known) => known.name === name);
  if (agent) return agent;
  throw new HushportError("usage", `Name one of these agents: ${knownAgents.map((known) => known.name).join(", ")}.`);
}
