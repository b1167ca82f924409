const secretWord =
  /(token|secret|password|passwd|passphrase|passcode|credential|apikey|accesskey|privatekey|cookie)s?$|^(keys?|pass|pwd?|pat|auth|authorization|bearer|jwt|session|sessionid|sid|dsn|sig|signature|pin|creds?)$/;
const settingWord =
  /^(file|path|dir|url|uri|endpoint|host|port|mode|type|method|name|user|username|env|ttl|timeout|limit|prefix|scopes?|region|provider|domain|issuer|audience|header|store|strategy|enabled|id)$/;
const LONGEST_NAME = 256;

export function wordsOf(name: string): string[] {
  return name
    .slice(0, LONGEST_NAME)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
}

/** A name can only add to what is hidden: where this is false, the value still decides. */
export function namesCredential(name: string): boolean {
  const words = wordsOf(name);
  const last = words.at(-1) ?? "";
  if (words[0] === "no" || words.includes("max")) return false;
  if (last === "key" && /^(sort|partition|space|cache)$/.test(words.at(-2) ?? "")) return false;
  if (last === "id" && words.includes("session")) return true;
  return !settingWord.test(last) && words.some((word) => secretWord.test(word.replace(/\d+$/, "")));
}
