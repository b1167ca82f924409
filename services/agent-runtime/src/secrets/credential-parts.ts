import { unescape as percentDecoded } from "node:querystring";
import { namesCredential } from "./key-names.ts";
import { isAddress, isPlainShortWord, looksGenerated } from "./value-kinds.ts";

export interface Part {
  /** The credential alone. */
  readonly secret: string;
  /** With what marks it as one, such as `user:password@` or `password=…`. */
  readonly whole: string;
}

const link = /(?<![a-z0-9+.-])[a-z][a-z0-9+.-]{0,30}:\/\/\S+/gi;
const bareLogin = /^([\w.-]+):([^\s/]+)@(?:(?:tcp|unix)\(|[\w.-]+[:/])/;
const authScheme = /\b(Bearer|Basic|Token|Bot|ApiKey)[ \t]+([\w.~+/=:-]+)(?=$|["',;\r\n])/gi;
const assignment =
  /(?<![\w.-])([\w.-]{1,64})\\?["']? ?[=:] ?(?=("(?:[^"\\]|\\.){0,8192}"|'[^']{0,8192}'|[^\s;&,"'{[]{1,8192}))/g;
const flagAndValue = /(?<!\S)--([\w-]{1,64}) +(?=([^\s-]\S*))/g;
const pemBlock = /-----BEGIN [A-Z0-9 ]{1,40}-----/;

const alone = (secret: string): Part => ({ secret, whole: secret });
const unquoted = (text: string): string => text.replace(/^(["'])(.*)\1$/s, "$2");

function linkParts(text: string): Part[] {
  const rest = text.slice(text.indexOf("://") + 3);
  const hostAndPort = /^[^/?#@:]*(?::\d*)?[/?#]/.test(rest) || rest.startsWith("[");
  const login = hostAndPort
    ? ""
    : rest.slice(0, Math.max(rest.split("?")[0]?.lastIndexOf("@") ?? 0, rest.indexOf("@"), 0));
  const [user = "", password] = login.split(/:(.*)/s);
  const [, ...pieces] = rest.slice(login.length).split(/[/?&#;"',]/);
  return [
    ...(password ? [{ secret: password, whole: `${login}@` }] : []),
    ...[user, ...pieces.map((piece) => piece.replace(/^[\w.-]{1,32}=(?=[^=])/, ""))]
      .filter((piece) => looksGenerated(percentDecoded(piece)))
      .map(alone),
  ];
}

function schemeParts([whole, scheme = "", secret = ""]: RegExpMatchArray): Part[] {
  const login = /^basic$/i.test(scheme) ? Buffer.from(secret, "base64").toString() : "";
  const password = /^[^\p{C}\uFFFD:]*:([^\p{C}\uFFFD]+)$/u.exec(login)?.[1];
  return [{ secret, whole }, ...(password ? [{ secret: password, whole: login }] : [])];
}

function namedParts([start, name = "", quoted = ""]: RegExpMatchArray): Part[] {
  const secret = unquoted(quoted);
  const isHarmless = secret === "" || isAddress(secret) || /^(true|false|null|none|bearer|basic)$/i.test(secret);
  return namesCredential(name) && !isHarmless ? [{ secret, whole: start + quoted }] : [];
}

/** What the text itself marks as a credential, by a name, a scheme or its place in a URL. */
export function markedParts(text: string): Part[] {
  const login = bareLogin.exec(text);
  return [
    ...(login?.[2] ? [{ secret: login[2], whole: `${login[1]}:${login[2]}@` }] : []),
    ...(text.match(link) ?? []).flatMap(linkParts),
    ...[...text.matchAll(authScheme)].flatMap(schemeParts),
    ...[...text.matchAll(assignment), ...text.matchAll(flagAndValue)].flatMap(namedParts),
  ];
}

function generatedWords(text: string): string[] {
  if (pemBlock.test(text)) return text.split(/\\n|[\s"]/).filter((line) => /^[\w+/=]{16,}$/.test(line));
  const words = text.replace(link, " ").split(/[\s"',;]+/);
  const values = words.map((word) => word.replace(/^[\w.-]{1,32}=(?=[^=])/, ""));
  const names = words.filter((word, index) => word !== values[index] && looksGenerated(word.split("=")[0] ?? ""));
  return [...values.filter(looksGenerated), ...names];
}

/** Every credential in a value, judged by the value alone. */
export function credentialParts(text: string): Part[] {
  const whole = pemBlock.test(text) || (!/[\s"=]|:\/\//.test(text) && looksGenerated(text)) ? [text] : [];
  return [...markedParts(text), ...[...whole, ...generatedWords(text)].map(alone)];
}

export function holdsCredential(text: string): boolean {
  return credentialParts(text).length > 0;
}

/** The texts to hide for one part: a plain short word is hidden only inside its whole credential. */
export function textsToHide({ secret, whole }: Part): string[] {
  return [...new Set([secret, percentDecoded(secret)])].map((text) => (isPlainShortWord(text) ? whole : text));
}
