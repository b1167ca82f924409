import { unescape as percentDecoded } from "node:querystring";
import { namesCredential } from "./key-names.ts";
import { isAddress, isFilePath, isPlainShortWord, looksGenerated } from "./value-kinds.ts";

export interface Part {
  /** The credential alone. */
  readonly secret: string;
  /** With what marks it as one, such as `user:password@` or `password=…`. */
  readonly whole: string;
}

const link = /(?<![a-z0-9+.-])[a-z][a-z0-9+.-]{0,30}:\/\/[^\s"]+/gi;
const bareLogin = /^([\w.-]+):([^\s/]+)@(?:(?:tcp|unix)\(|[\w.-]+(?::\d|\/))/;
const authScheme = /(?<=^|[:="'] ?)(Bearer|Basic|Token|Bot|ApiKey)[ \t]+([^\s"',;\\]+)(?=$|["',;\\\r\n])/gi;
const nameBeforeValue = /(?<![\w.-])([\w.-]{1,64})\\?["']? ?[=:] ?|(?<!\S)--([\w-]{1,64}) +(?!-)/g;
const namedValue = /\\"([^"\\]*)\\"|"([^"]*)"|'([^']*)'|\{([^{}":]*)\}|([^\s;&,"'{}[\]]+)/y;
const namePrefix = /^[\w.-]{1,32}=(?=[^=])/;
const pemBlock = /-----BEGIN [A-Z0-9 ]{1,40}-----/;

const alone = (secret: string): Part => ({ secret, whole: secret });

/** Passwords are often typed into a connection string with `/`, `#` or `@` unescaped. */
function loginOf(afterScheme: string): string {
  const hasNoLogin = /^(?:\[|[^/?#@:]*(?::\d*)?[/?#])/.test(afterScheme);
  const beforeQuery = afterScheme.split("?", 1)[0] ?? "";
  return hasNoLogin ? "" : afterScheme.slice(0, Math.max(beforeQuery.lastIndexOf("@"), afterScheme.indexOf("@"), 0));
}

function linkParts(text: string): Part[] {
  const afterScheme = text.slice(text.indexOf("://") + 3);
  const login = loginOf(afterScheme);
  const [user = "", password] = login.split(/:(.*)/s);
  const afterHost = afterScheme.slice(login.length).replace(/^[\w.:@[\]-]*/, "");
  const pieces = /^(?:file|sqlite)\w*:/i.test(text) ? afterHost.split(/[?&]/) : afterHost.split(/[/?&#;',]/);
  const values = [user, ...pieces.map((piece) => piece.replace(namePrefix, ""))];
  return [
    ...(password ? [{ secret: password, whole: `${login}@` }] : []),
    ...values.filter((value) => looksGenerated(percentDecoded(value))).map(alone),
  ];
}

function schemeParts([whole, scheme = "", secret = ""]: RegExpMatchArray): Part[] {
  const login = /^basic$/i.test(scheme) ? Buffer.from(secret, "base64").toString() : "";
  const [, user = "", password] = /^([^\p{C}\uFFFD:]*):([^\p{C}\uFFFD]*)$/u.exec(login) ?? [];
  if (password === undefined) return /^bearer$/i.test(scheme) || !isPlainShortWord(secret) ? [{ secret, whole }] : [];
  // Some services take the key as the user name, with an empty or fixed password.
  const key = looksGenerated(user) ? [alone(user)] : [];
  return [{ secret, whole }, alone(login), { secret: password, whole: login }, ...key];
}

function namedParts(text: string): Part[] {
  const parts: Part[] = [];
  nameBeforeValue.lastIndex = 0;
  for (let name = nameBeforeValue.exec(text); name; name = nameBeforeValue.exec(text)) {
    if (!namesCredential(name[1] ?? name[2] ?? "")) continue;
    namedValue.lastIndex = nameBeforeValue.lastIndex;
    const [quoted = "", ...captures] = namedValue.exec(text) ?? [];
    nameBeforeValue.lastIndex += quoted.length;
    const secret = captures.find(Boolean) ?? "";
    const isHarmless = /^(?:true|false|null|none|bearer|basic|\/\/.*|)$/i.test(secret) || isFilePath(secret);
    if (!isHarmless) parts.push({ secret, whole: name[0] + quoted });
  }
  return parts;
}

/** What the text itself marks as a credential, by a name, a scheme or its place in a URL. */
export function markedParts(text: string): Part[] {
  const [, user, password] = bareLogin.exec(text) ?? [];
  return [
    ...(password ? [{ secret: password, whole: `${user}:${password}@` }] : []),
    ...(text.match(link) ?? []).flatMap(linkParts),
    ...[...text.matchAll(authScheme)].flatMap(schemeParts),
    ...namedParts(text),
  ];
}

function generatedWords(text: string): string[] {
  if (pemBlock.test(text)) return [text, ...text.split(/\\n|[\s"]/).filter((line) => /^[\w+/=]{16,}$/.test(line))];
  if (isFilePath(text)) return text.split(/\s+/).filter((word) => !/[/\\]/.test(word) && looksGenerated(word));
  if (!/[\s"]|:\/\/|^[\w.-]{2,32}=[^=]/.test(text)) {
    const pieces = text.split(/[,;:|]/);
    const isList = pieces.length > 1 && pieces.every(isAddress);
    return isList ? [] : [text, ...pieces].filter(looksGenerated);
  }
  return text
    .replace(link, " ")
    .split(/[\s"',;]+/)
    .map((word) => (looksGenerated(word.split("=", 1)[0] ?? "") ? word : word.replace(namePrefix, "")))
    .filter(looksGenerated);
}

/** Every credential in a value, judged by the value alone. */
export function credentialParts(text: string): Part[] {
  return [...markedParts(text), ...generatedWords(text).map(alone)];
}

export function holdsCredential(text: string): boolean {
  return credentialParts(text).length > 0;
}

/** The texts to hide for one part: a plain short word is hidden only inside its whole credential. */
export function textsToHide({ secret, whole }: Part): string[] {
  return [...new Set([secret, percentDecoded(secret)])].map((text) => (isPlainShortWord(text) ? whole : text));
}
