import { unescape as percentDecoded } from "node:querystring";
import { namesCredential } from "./key-names.ts";
import { isJumble } from "./randomness.ts";
import { isAddress, isAuthSetting, isFilePath, isGroupedKey, isPlainShortWord, looksGenerated } from "./value-kinds.ts";

export interface Part {
  /** The credential alone. */
  readonly secret: string;
  /** With what marks it as one, such as `user:password@` or `password=…`. */
  readonly whole: string;
}

const link = /(?<![a-z0-9+.-])[a-z][a-z0-9+.-]{0,30}:\/\/[^\s"]+/gi;
const bareLogin =
  /^(?!(?:npm|jsr|mailto|sips?):)([\w.-]+:([^\s/]+)@)(?:(?:tcp|unix)\(|[\w.-]+(?::\d|\/)|[a-z][\w.-]*$)/;
/** Outside the web, an `@` ends a login whatever the password holds. */
const looseLogin = /^(?!http|ws|file)[a-z][a-z0-9+:]{1,30}:\/\/([\w.%-]{0,128}:([^\r\n?]{1,256})@)[\w[]/i;
const oracleLogin = /^(?:jdbc:oracle:\w+:)?(\w+\/([^\s/@]+)@)(?:\/\/|\(|[\w.-]+:\d{2,5}[/:])/;
const authScheme = /(?<=^|[:="'] ?)(Bearer|Basic|Token|Bot|ApiKey)[ \t]+([^\s"',;\\]+)(?=$|["',;\\\r\n])/gi;
const nameBeforeValue = /(?<![\w.-])([\w.-]{1,64})\\?["']? {0,8}[=:] {0,8}|(?<!\S)--([\w-]{1,64}) +(?!-)/g;
const namedValue = /\\"([^"\\]*)\\"|"((?:[^"\\]|\\.){0,8192})"|"([^"]*)"|'([^']*)'|\{([^{}":]*)\}|([^\s;&,"'{}[\]]+)/y;
/** A bare value may also run to the next `;`, as in ODBC, or to the next space, as in libpq. */
const longerValues = [/[^;"\r\n]{1,256}/y, /[^;"\s]{1,256}/y];
const namePrefix = /^[\w.-]{1,32}=(?=[^=])/;
const longHex = /[0-9a-f]{32,}/g;
const pemBlock = /-----BEGIN [A-Z0-9 ]{1,40}-----/;

const alone = (secret: string): Part => ({ secret, whole: secret });

/** Passwords are often typed into a connection string with `/`, `#` or `@` unescaped. */
function loginOf(afterScheme: string): string {
  const hasNoLogin = /^(?:\[|[^/?#@:]*(?::\d*)?[/?#])/.test(afterScheme);
  const beforeQuery = afterScheme.split("?", 1)[0] ?? "";
  return hasNoLogin ? "" : afterScheme.slice(0, Math.max(beforeQuery.lastIndexOf("@"), afterScheme.indexOf("@"), 0));
}

/** As the second in `/key/abc/mcp`. */
export function followsItsName(segment: string, before = ""): boolean {
  return /^(?:api[-_]?)?(?:key|token|secret)$/i.test(before) && !/^(?:mcp|sse|)$/.test(segment);
}

function linkParts(text: string): Part[] {
  const afterScheme = text.slice(text.indexOf("://") + 3);
  const login = loginOf(afterScheme);
  const [user = "", password] = login.split(/:(.*)/s);
  const afterHost = afterScheme.slice(login.length).replace(/^[\w.:@[\]-]*/, "");
  const pieces = /^(?:file|sqlite)\w*:/i.test(text) ? afterHost.split(/[?&]/) : afterHost.split(/[/?&#;',]/);
  const values = [user, ...pieces.map((piece) => piece.replace(namePrefix, ""))];
  return [
    ...pieces.filter((piece, index) => followsItsName(piece, pieces[index - 1])).map(alone),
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

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

/** The pieces of a value whose name calls it a credential, which a server may pass on one at a time. */
export function innerTexts(name: string, value: string): string[] {
  const pairs = /cookie/i.test(name) ? value.split(";").map((pair) => pair.slice(pair.indexOf("=") + 1)) : [];
  const listed = /s$/i.test(name) && pairs.length === 0 ? value.split(",") : [];
  const afterScheme = /^[A-Za-z-]+(?: +|%20)(\S+)$/.exec(value)?.slice(1) ?? [];
  const afterUser = /auth|cred/i.test(name) ? (/^[\w.@+-]+[:/]([^\s/]\S*)$/.exec(value)?.slice(1) ?? []) : [];
  return [value, ...afterScheme, ...afterUser, ...pairs, ...listed]
    .map((text) => text.trim().replace(/^(["'])(.*)\1$/, "$2"))
    .filter((text) => !isPlainShortWord(text));
}

function namedParts(text: string): Part[] {
  const parts: Part[] = [];
  nameBeforeValue.lastIndex = 0;
  for (let name = nameBeforeValue.exec(text); name; name = nameBeforeValue.exec(text)) {
    const [label = ""] = name;
    const key = name[1] ?? name[2] ?? "";
    if (!namesCredential(key)) continue;
    const start = nameBeforeValue.lastIndex;
    namedValue.lastIndex = start;
    const [quoted = "", ...captures] = namedValue.exec(text) ?? [];
    nameBeforeValue.lastIndex += quoted.length;
    const secret = captures.find(Boolean) ?? "";
    const isProse = /^key: $/i.test(label) && isPlainShortWord(secret);
    if (isProse || isAuthSetting(secret) || /^(?:\/\/|$)/.test(secret) || isFilePath(secret)) continue;
    const isOpenEnded = secret === quoted && /=$/.test(label) && !/[?&]/.test(text.charAt(name.index - 1));
    const longer = isOpenEnded ? longerValues.map((pattern) => matchAt(pattern, text, start).trim()) : [];
    const unescaped = secret.replace(/\\(["\\/])/g, "$1");
    const whole = label + quoted;
    parts.push({ secret, whole }, { secret: unescaped, whole }, ...innerTexts(key, secret).map(alone));
    parts.push(...longer.map((value) => ({ secret: value, whole: label + value })));
  }
  return parts;
}

/** What the text itself marks as a credential, by a name, a scheme or its place in a URL. */
export function markedParts(text: string): Part[] {
  const [, whole = "", password] = oracleLogin.exec(text) ?? bareLogin.exec(text) ?? looseLogin.exec(text) ?? [];
  return [
    ...(password ? [{ secret: password, whole }] : []),
    ...(text.match(link) ?? []).flatMap(linkParts),
    ...[...text.matchAll(authScheme)].flatMap(schemeParts),
    ...namedParts(text),
  ];
}

function generatedWords(text: string): string[] {
  if (pemBlock.test(text)) return [text, ...text.split(/\\n|[\s"]/).filter((line) => /^[\w+/=]{16,}$/.test(line))];
  if (isGroupedKey(text)) return [text, text.replaceAll(" ", "")];
  if (isFilePath(text)) return text.split(/\s+/).filter((word) => !/[/\\]/.test(word) && looksGenerated(word));
  if (!/[\s"]|:\/\/|^[\w.-]{2,32}=[^=]/.test(text)) {
    const pieces = text.split(/[,;:|]/);
    const isList = pieces.length > 1 && pieces.every(isAddress);
    return isList ? [] : [text, ...pieces, ...(text.match(longHex) ?? [])].filter(looksGenerated);
  }
  return text
    .replace(link, " ")
    .split(/[\s"',;]+/)
    .map((word) => (looksGenerated(word.split("=", 1)[0] ?? "") ? word : word.replace(namePrefix, "")))
    .filter(looksGenerated);
}

/** Every credential in a value, judged by the value alone. */
export function credentialParts(text: string): Part[] {
  const jumble = isJumble(text) && !isFilePath(text) ? [text] : [];
  return [...markedParts(text), ...[...generatedWords(text), ...jumble].map(alone)];
}

export function holdsCredential(text: string): boolean {
  return credentialParts(text).length > 0;
}

/** The texts to hide for one part: a plain short word is hidden only inside its whole credential. */
export function textsToHide({ secret, whole }: Part): string[] {
  return [...new Set([secret, percentDecoded(secret)])].map((text) => (isPlainShortWord(text) ? whole : text));
}
