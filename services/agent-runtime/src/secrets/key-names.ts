const secretEnding = /(token|secret|password|passwd|passphrase|passcode|credential|cookie|bearer|mnemonic)s?$/;
const joinedName = /(api|access|private|secret|license|auth|master)keys?$|^(db|ssh|smtp|user|admin|root)(pass|pwd?)$/;
const secretWord =
  /^(keys?|pass|pwd?|pat|auth|authorization|jwt|session|sessionid|sid|dsn|sig|signature|pin|creds?|phrase)$/;
const settingWord = new RegExp(
  `^(${`file path dir url uri endpoint host port mode type method name user username env ttl timeout limit prefix scopes?
  region provider domain issuer audience header store strategy enabled id algorithms? alg flow level source mechanism
  scheme encoding format version budget count size length expiry expiration in lifetime duration interval ms seconds
  minutes hours days vault cache field column table database db location`.replace(/\s+/g, "|")})$`,
);
const keyOfSomething = /^(sort|partition|space|cache|project|issue|team|primary|foreign|object|row|range|page)$/;
const LONGEST_NAME = 256;

export function wordsOf(name: string): string[] {
  return name
    .slice(0, LONGEST_NAME)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
}

const isSecretWord = (word: string): boolean =>
  [secretEnding, joinedName, secretWord].some((kind) => kind.test(word.replace(/\d+$/, "")));

/** A name can only add to what is hidden: where this is false, the value still decides. */
export function namesCredential(name: string): boolean {
  const words = wordsOf(name);
  const last = words.at(-1) ?? "";
  if (words[0] === "no" || (words.includes("max") && /^tokens?$/.test(last))) return false;
  if (/^keys?$/.test(last) && keyOfSomething.test(words.at(-2) ?? "")) return false;
  if (last === "id" && words.includes("session")) return true;
  if (words.some((word) => /^pass(word|wd)$/.test(word)) && /^(db|database|vault|cache|source)$/.test(last))
    return true;
  return !settingWord.test(last) && words.some(isSecretWord);
}
