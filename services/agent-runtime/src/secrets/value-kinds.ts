const issuedPrefix =
  /^(?:(?:sk|pk|rk|xox[a-z]|xapp|glpat|pplx|tvly|pypi)-|(?:sk|rk|gh[pousr]|github_pat|hf|npm|ntn|secret|sbp|lin_api|whsec|shpat|dop_v1)_|AKIA|ASIA|AIza|ya29\.|eyJ)[\w.+/=-]{8,}$/;
const uuid = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/i;
const pathStart = /^(?:~|\.{1,2}|[A-Za-z]:|\\|%\w+%|\$\w+)[/\\]/;
const hostName = /^[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,10}(?::\d{1,5})?$/;
const emailAddress = /^[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,10}$/;
const timestamp = /^\d{4}-?\d\d-?\d\dT[\d:.+-]+Z?$/;
const passwordSymbol = /[!#$%&*?^~]/;
const LONGEST_NAME = 320;
const RANDOM_CHARACTERS = 8;

function readsAsWords(letters: string): boolean {
  const humps = letters.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  if (humps.length > 2 && letters.length / humps.length < 3.2) return false;
  return humps.every((hump) => {
    const vowels = hump.replace(/[^aeiouy]/gi, "").length;
    return hump.length <= 22 && (hump.length < 6 || vowels * 6 >= hump.length) && !/[^aeiouy]{6}/i.test(hump);
  });
}

function isReadable(run: string): boolean {
  if (run.length <= 3) return true;
  if (/^\d+$/.test(run)) return run.length <= 14;
  if (/^[0-9a-f]{8,}$/i.test(run)) return false;
  const letters = run.split(/\d+/).filter(Boolean);
  const numbers = run.match(/\d+/g) ?? [];
  if (numbers.length > 1 || (numbers[0]?.length ?? 0) > 8) return /^\d+[a-z]\d+[a-z]?$|^[a-z]\d+[a-z]\d$/.test(run);
  return letters.every(readsAsWords);
}

function randomLength(text: string): number {
  const runs = text.match(/[A-Za-z0-9]+/g) ?? [];
  return runs.reduce((total, run) => total + (isReadable(run) ? 0 : run.length), 0);
}

export function isFilePath(text: string): boolean {
  if (pathStart.test(text)) return true;
  const firstFolder = /^\/([\w.@ -]*)(?:\/|$)/.exec(text)?.[1];
  if (firstFolder === undefined || randomLength(firstFolder) > 0) return false;
  const mayBeBase64 = /^[A-Za-z0-9+/]{20,}={0,2}$/.test(text) && /(?:[A-Z][^A-Z]*){4}/.test(text);
  return !mayBeBase64 || randomLength(text) * 2 < text.length;
}

function isAddress(text: string): boolean {
  if (isFilePath(text)) return true;
  if (text.length > LONGEST_NAME || issuedPrefix.test(text)) return false;
  return hostName.test(text) || emailAddress.test(text);
}

/** Too common to hide wherever it appears. */
export function isPlainShortWord(text: string): boolean {
  return (
    text.length < 6 || /^\d{6}$/.test(text) || (/^(?:[A-Z]?[a-z]{1,11}|[A-Z]{1,11})$/.test(text) && readsAsWords(text))
  );
}

/** Judges one word by its shape alone. */
export function looksGenerated(word: string): boolean {
  if (issuedPrefix.test(word)) return true;
  if (word.length < RANDOM_CHARACTERS || isAddress(word) || timestamp.test(word)) return false;
  if (uuid.test(word) || randomLength(word) >= RANDOM_CHARACTERS) return true;
  const isMixed = /[A-Za-z]/.test(word) && /\d/.test(word);
  return isMixed && passwordSymbol.test(word.replace(/@[~^]\d|%[0-9A-F]{2}/g, ""));
}
