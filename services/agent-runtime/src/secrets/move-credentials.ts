import { unescape as percentDecoded } from "node:querystring";
import { followsItsName, holdsCredential } from "./credential-parts.ts";
import { namesCredential, wordsOf } from "./key-names.ts";
import { ENCODED_SUFFIX, placeholder, placeholderPattern, WORKING_FOLDER } from "./placeholders.ts";
import { splitServerUrl } from "./server-url.ts";
import { looksGenerated } from "./value-kinds.ts";

export interface Movable {
  readonly args?: readonly string[];
  readonly url?: string;
  readonly env?: Readonly<Record<string, string>>;
}

const referenceName = /^(?:[a-z]+:)?[A-Za-z_][\w.-]*$/;
const filler = /^[^\p{L}\p{N}]*(?:(?:bearer|basic|token)(?: |%20|\+))?$/iu;
const flag = /^--?[A-Za-z][\w.-]*$/;
const nextOption = /^(?:--[a-z][a-z0-9.-]*(?:=|$)|-[A-Za-z]$|--$)/;
const namedValue = /^(-{0,2}[A-Za-z_][\w.-]{0,63})=(?=[^=])/;
const headerValue = /^([A-Za-z][\w-]{0,63}): *(?!\/\/)/;
const settingFlag = /^(?:-e|-H|--env|--headers?)$/;
/** As MySQL's `-pSECRET`; not a port, nor a flag such as `-path`. */
const attachedPassword = /^-p(?![a-z.-]*(?:=|$)|[\d.:]+$)/;
const linkWithQuery = /^(?=.*:\/\/)[^?]*\?[^=]*=[^&]/s;

class Mover {
  readonly env: Map<string, string>;
  readonly #taken: Set<string>;
  readonly #counts = new Map<string, number>();

  constructor({ args = [], url = "", env = {} }: Movable) {
    this.env = new Map(Object.entries(env));
    const mentioned = [url, ...args].flatMap((text) => [...text.matchAll(placeholderPattern)].map(([, name]) => name));
    this.#taken = new Set([...this.env.keys(), ...mentioned].map((name = "") => name.toUpperCase()));
  }

  /** Alternates literal text and placeholders, starting and ending with literal text. */
  #split(text: string): string[] {
    const pieces: string[] = [];
    let from = 0;
    for (const { 0: whole, 1: name = "", index } of text.matchAll(placeholderPattern)) {
      const isKnown = this.env.has(name) || name === WORKING_FOLDER;
      if (!isKnown && (!referenceName.test(name) || looksGenerated(name))) continue;
      pieces.push(text.slice(from, index), whole);
      from = index + whole.length;
    }
    return [...pieces, text.slice(from)];
  }

  literalText(text: string): string {
    return this.#split(text)
      .filter((_, index) => index % 2 === 0)
      .join("");
  }

  store(label: string, value: string, suffix = ""): string {
    const stem = wordsOf(label).join("_").toUpperCase().slice(0, 48) || "QUERY";
    let name = stem + suffix;
    for (let count = this.#counts.get(stem) ?? 2; this.#taken.has(name); count++) {
      name = `${stem}_${count}${suffix}`;
      this.#counts.set(stem, count + 1);
    }
    this.#taken.add(name);
    this.env.set(name, value);
    return placeholder(name);
  }

  hide(text: string, store: (literal: string) => string): string {
    const pieces = this.#split(text);
    const stays = (piece: string): boolean => piece === "" || (pieces.length > 1 && filler.test(piece));
    return pieces.map((piece, index) => (index % 2 === 1 || stays(piece) ? piece : store(piece))).join("");
  }
}

/** `-p` is as often a port, `-t` a transport and `-u` a user alone. */
function followsCredentialFlag(option: string, value: string): boolean {
  if (/^(?:-[uU]|--(?:user|login|basic|proxy-user))$/.test(option)) return /^[^:]+:(?!\d+$)./.test(value);
  if (/^-[kpPt]$/.test(option)) return !/^(?:[\d.:]+|stdio|sse|[a-z-]*http)$|^[@./~]|^[a-z.-]+\//.test(value);
  return namesCredential(option);
}

/** mcp-proxy takes `--headers NAME VALUE` and `-e NAME VALUE`. After `docker run -e NAME` comes the image. */
function isSecondOfPair(option: string, name: string, value: string, runsImage: boolean): boolean {
  if (!settingFlag.test(option) || !/^[A-Za-z][\w-]{0,63}$/.test(name) || nextOption.test(value)) return false;
  return !looksGenerated(name) && !(runsImage && /^(?:-e|--env)$/.test(option));
}

function moveFromArgument(mover: Mover, arg: string, before: string, depth = 0): string {
  const hide = (text: string, label: string): string => mover.hide(text, (value) => mover.store(`ARG ${label}`, value));
  const option = flag.test(before) && !looksGenerated(before) && !nextOption.test(arg) ? before : "";
  if (followsCredentialFlag(option, arg)) return hide(arg, option);
  if (attachedPassword.test(arg)) return `-p${hide(arg.slice(2), "password")}`;
  const isSetting = settingFlag.test(option);
  const [start, name = ""] = namedValue.exec(arg) ?? (isSetting ? headerValue.exec(arg) : null) ?? [];
  const isScript = /^-[a-z]?c$/.test(option) && /\s/.test(arg);
  const goesOn = !isSetting && !name.startsWith("-") && (isScript || arg.includes(";"));
  if (start && depth < 2 && !goesOn && !looksGenerated(name)) {
    const value = arg.slice(start.length);
    if (isSetting || namesCredential(name)) return start + hide(value, name);
    return start + moveFromArgument(mover, value, name.startsWith("-") ? name : `--${name}`, depth + 1);
  }
  const literal = mover.literalText(arg);
  return holdsCredential(literal) || linkWithQuery.test(literal) ? hide(arg, option || "secret") : arg;
}

function moveFromUrl(mover: Mover, url: string): string {
  const hide = (text: string, label: string): string =>
    mover.hide(text, (typed) => {
      const value = percentDecoded(typed);
      const encodesBack = !value.includes("\0") && encodeURIComponent(value) === typed;
      return encodesBack ? mover.store(label, value) : mover.store(label, typed, ENCODED_SUFFIX);
    });
  const isCredential = (text: string): boolean => holdsCredential(percentDecoded(mover.literalText(text)));
  const { origin, path, query } = splitServerUrl(url);
  const segments = path
    .split("/")
    .map((segment, index, all) =>
      followsItsName(segment, all[index - 1]) || isCredential(segment) ? hide(segment, "path secret") : segment,
    );
  const pairs = query?.split("&").map((pair) => {
    const [name = "", value] = pair.split(/=(.*)/s);
    return value === undefined || isCredential(name) ? hide(pair, "") : `${name}=${hide(value, percentDecoded(name))}`;
  });
  return origin + segments.join("/") + (pairs ? `?${pairs.join("&")}` : "");
}

/**
 * Moves credentials out of `args` and `url` into `env`, leaving placeholders that fill back to the same bytes.
 * Fails with invalid-input for a URL that is not http(s), or that holds a user name or password.
 */
export function moveCredentials<T extends Movable>(entry: T): T & { readonly env: Record<string, string> } {
  const mover = new Mover(entry);
  const url = entry.url === undefined ? undefined : moveFromUrl(mover, entry.url);
  const runsImage = entry.args?.some((arg) => /^(?:run|exec)$/.test(arg)) ?? false;
  const args = entry.args?.map((arg, index, all) => {
    const [option = "", before = ""] = [all[index - 2], all[index - 1]];
    return isSecondOfPair(option, before, arg, runsImage)
      ? mover.hide(arg, (value) => mover.store(`ARG ${before}`, value))
      : moveFromArgument(mover, arg, before);
  });
  return { ...entry, ...(url && { url }), ...(args && { args }), env: Object.fromEntries(mover.env) };
}
