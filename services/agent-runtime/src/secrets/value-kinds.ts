import { looksRandom, readsAsWord } from "./randomness.ts";

const issuedPrefix =
  /^(?:(?:sk|xox[a-z]|xapp|glpat|pplx|tvly)-|(?:[sr]k_(?:live|test)|gh[pousr]|github_pat|ntn|sbp|lin_api|whsec|shpat)_|AKIA|ASIA(?=[A-Z0-9]{16})|AIza|ya29\.|eyJ)[\w.+/=-]{6,}$/;
const uuid = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/i;
const pathStart = /^(?:~|\.{1,2}|[A-Za-z]:|\\|%\w+%|\$[A-Z_]+|\$\{\w+\})[/\\]/;
const hostName = /^(?![a-z0-9-]{20,}\.[a-z]+$)[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,10}(?::\d{1,5})?$/;
const emailAddress = /^[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,10}$/;
const ipv6Address = /^\[?(?:[0-9a-f]{0,4}:){2,7}[0-9a-f]{0,4}\]?(?::\d+)?$/i;
const inGroups = /^(?:[A-Za-z0-9]{4} ){3,7}[A-Za-z0-9]{4}$/;
const option = /^-(?:X[a-z]{2}\d+[kmgKMG]?|XX:[+-]?\w+(?:=[\d.]+[kmgKMG]?)?)$/;
const notation = /^#(?:[0-9a-f]{8}|[a-z]+(?:[-_][a-z0-9]+)+)$|^(?:%[A-Za-z][-:/.T_]?)+Z?$|^\^[^[\\(]*[[\\(].*\$$/i;
const authSetting =
  /^(?:true|false|null|none|bearer|basic|oauth ?2(?:\.[01])?|api[-_]?key|(?:client[-_]credentials|authorization[-_]code|device[-_]code|service[-_]account|managed[-_]identity|interactive)|id_(?:rsa|ecdsa|ed25519))$/i;
const timestamp = /^\d{4}-?\d\d-?\d\dT[\d:.+-]+Z?$/;
const passwordSymbol = /[!#$%&*?^~]/;
const LONGEST_NAME = 320;
const SHORTEST_CREDENTIAL = 8;

export function isFilePath(text: string): boolean {
  if (/=|:\/\//.test(text)) return false;
  if (pathStart.test(text)) return true;
  const firstFolder = /^\/([\w.@ -]*)(?:\/|$)/.exec(text)?.[1];
  if (firstFolder === undefined || looksRandom(firstFolder)) return false;
  const mayBeBase64 = /^[A-Za-z0-9+/]{20,}$/.test(text) && !/^\/(?:[a-z]{3,}|Users|Volumes)\//.test(text);
  return !(mayBeBase64 && looksRandom(text));
}

export function isAddress(text: string): boolean {
  return (
    isFilePath(text) ||
    (text.length <= LONGEST_NAME && [hostName, emailAddress, ipv6Address].some((kind) => kind.test(text)))
  );
}

/** Too common to hide wherever it appears. */
export function isPlainShortWord(text: string): boolean {
  return (
    text.length < 6 || /^\d{6}$/.test(text) || (/^(?:[A-Za-z][a-z]{1,9}|[A-Z]{1,10})$/.test(text) && readsAsWord(text))
  );
}

function looksLikePassword(word: string): boolean {
  const hasVariety = /\p{L}/u.test(word) && /\d|[a-z][A-Z]|[A-Z]{2}[a-z]/.test(word);
  if (/^(?=.*[A-Z])(?=.*\d)[A-Za-z0-9]+@[A-Za-z0-9]+$|^[a-z]{1,3}@[a-z]+\d[a-z]\w*$/.test(word)) return true;
  return hasVariety && passwordSymbol.test(word.replace(/@[~^]\d|%[0-9A-F]{2}|\$\{\w+\}|\*\.|[/:_]\*/g, ""));
}

/** As app passwords are handed out: `qzvk wjxp mfhd ytrb`. */
export const isGroupedKey = (text: string): boolean =>
  inGroups.test(text) && !/^[\d ]+$/.test(text) && looksRandom(text.replaceAll(" ", ""));

/** Judges one word by its shape alone. */
export function looksGenerated(word: string): boolean {
  if (word.length < SHORTEST_CREDENTIAL) return false;
  if (issuedPrefix.test(word)) return true;
  if (isAddress(word) || [timestamp, option, notation].some((kind) => kind.test(word))) return false;
  return uuid.test(word) || looksRandom(word) || looksLikePassword(word);
}

/** What a key such as `AUTH` holds when it chooses a method. */
export const isAuthSetting = (text: string): boolean => authSetting.test(text);
