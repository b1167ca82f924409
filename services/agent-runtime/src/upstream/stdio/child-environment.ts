import type { Environment } from "../../contracts/common.ts";

const inherited = new Set(
  `PATH HOME USER LOGNAME SHELL TERM TMPDIR TZ LANG LANGUAGE DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR
  HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY NODE_USE_ENV_PROXY
  NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE
  APPDATA LOCALAPPDATA USERPROFILE USERNAME HOMEDRIVE HOMEPATH TEMP TMP PATHEXT COMSPEC
  SYSTEMROOT SYSTEMDRIVE WINDIR PROGRAMFILES PROGRAMDATA PROCESSOR_ARCHITECTURE`.split(/\s+/),
);

const LOOPBACK = "localhost,127.0.0.1,::1";

export interface Inheritance {
  readonly from: Environment;
  readonly all: boolean;
  readonly passEnv: readonly string[];
}

function isInherited(name: string, { all, passEnv }: Inheritance): boolean {
  const upper = name.toUpperCase();
  if (passEnv.includes(name)) return true;
  return all ? !upper.startsWith("HUSHPORT_") : inherited.has(upper) || upper.startsWith("LC_");
}

export function childEnvironment(
  inheritance: Inheritance,
  own: Readonly<Record<string, string>>,
  platform: NodeJS.Platform,
): Record<string, string> {
  const spell = (name: string): string => (platform === "win32" ? name.toUpperCase() : name);
  const env = new Map<string, string>();
  for (const [name, value] of Object.entries(inheritance.from)) {
    const passes = value !== undefined && name !== "ELECTRON_RUN_AS_NODE" && isInherited(name, inheritance);
    if (passes) env.set(spell(name), value);
  }
  for (const [name, value] of Object.entries(own)) env.set(spell(name), value);

  const has = (pattern: RegExp): boolean => [...env.keys()].some((name) => pattern.test(name));
  if (has(/^(https?|all)_proxy$/i) && !has(/^no_proxy$/i))
    env.set("NO_PROXY", LOOPBACK).set(spell("no_proxy"), LOOPBACK);
  return Object.fromEntries(env);
}
