/**
 * editor: `${env:X}`, `${input:id}`, `${file:path}`, `${userHome}`. braced: `${X}`, `${X:-default}`. bare: `$X`.
 * whole: a value that is `$X` or `Bearer $X`. percent: `%X%` on Windows. opencode: `{env:X}`, `{file:path}`.
 */
export type VariableSyntax = "editor" | "braced" | "bare" | "whole" | "percent" | "opencode";

/** What an entry's variables can refer to. */
export interface Surroundings {
  readonly windows: boolean;
  readonly userHome?: string;
  readonly project?: string;
  variable(name: string): string | undefined;
  file(path: string): string | undefined;
  envFile(path: string): Readonly<Record<string, string | undefined>> | undefined;
}

export interface Reference {
  /** As it was written, less any default. */
  readonly label: string;
  /** A name for the env key that holds its value. */
  readonly key: string;
  readonly value: string | undefined;
  /** A folder or separator, which can be shown. */
  readonly open: boolean;
}

export type Part = string | Reference;

export const WORKSPACE = "${workspaceFolder}";

const patterns: Record<VariableSyntax, string> = {
  editor: String.raw`\$\{(?<kind>env|input|file|config|command):(?<subject>[^{}]+)\}|\$\{(?<builtIn>userHome|workspaceFolderBasename|workspaceFolder|workspaceRoot|pathSeparator|/)\}`,
  braced: String.raw`\$\{(?<braced>[A-Za-z_]\w*)(?::-(?<fallback>[^{}]*))?\}`,
  bare: String.raw`\$(?<bare>[A-Za-z_]\w*)`,
  whole: String.raw`(?<=^|^Bearer )\$(?<whole>[A-Z][A-Z0-9_]*)$`,
  percent: String.raw`%(?<percent>[A-Za-z_]\w{2,})%`,
  opencode: String.raw`(?<!\$)\{(?<plainKind>env|file):(?<plainSubject>[^{}]+)\}`,
};
const folderVariable = /^(HOME|USERPROFILE|APPDATA|LOCALAPPDATA|XDG_[A-Z]+_HOME)$/;

function builtInValue(name: string, { userHome, project, windows }: Surroundings): string | undefined {
  if (name === "userHome") return userHome;
  if (name === "workspaceFolderBasename") return project?.split(/[\\/]/).at(-1);
  if (name.startsWith("workspace")) return project;
  return windows ? "\\" : "/";
}

function resolve(match: RegExpExecArray, around: Surroundings): Part {
  const found = match.groups ?? {};
  if (found.builtIn) {
    const label = found.builtIn === "workspaceRoot" ? WORKSPACE : match[0];
    return { label, key: "FOLDER", value: builtInValue(found.builtIn, around), open: true };
  }
  const kind = found.kind ?? found.plainKind ?? "env";
  const name = found.subject ?? found.plainSubject ?? found.braced ?? found.bare ?? found.whole ?? found.percent ?? "";
  if (kind !== "env") {
    const key = `${kind}_${name.split(/[\\/]/).at(-1)}`.toUpperCase().replace(/\W+/g, "_");
    return { label: match[0], key, value: kind === "file" ? around.file(name)?.trim() : undefined, open: false };
  }
  const value = around.variable(name) || found.fallback;
  const isPartOfAWord = found.bare && (/[a-z]/.test(name) || /[^\s=:/]/.test(match.input.charAt(match.index - 1)));
  if (value === undefined && isPartOfAWord) return match[0];
  const label = found.fallback === undefined ? match[0] : `\${${name}}`;
  return { label, key: name.replace(/\W/g, "_"), value, open: folderVariable.test(name) };
}

/** A function that cuts a value into its literal text and its references. */
export function variableReader(syntaxes: readonly VariableSyntax[], around: Surroundings): (text: string) => Part[] {
  const used = [...new Set(syntaxes)].filter((syntax) => syntax !== "percent" || around.windows);
  if (used.length === 0) return (text) => [text];
  const pattern = new RegExp(used.map((syntax) => patterns[syntax]).join("|"), "g");
  return (text) => {
    const parts: Part[] = [];
    let position = 0;
    for (const match of text.matchAll(pattern)) {
      parts.push(text.slice(position, match.index), resolve(match, around));
      position = match.index + match[0].length;
    }
    return [...parts, text.slice(position)];
  };
}
