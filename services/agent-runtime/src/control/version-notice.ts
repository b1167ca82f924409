import { version } from "../contracts/version.ts";

/** What to tell a person whose runtime is older than this program. */
export function versionNotice(running: string, own: string = version): string | undefined {
  if (running === own || running.localeCompare(own, "en", { numeric: true }) > 0) return undefined;
  return `The running Hushport is ${running}, older than this one (${own}). Run \`hushport restart\` to update it.`;
}
