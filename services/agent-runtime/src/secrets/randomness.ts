/** Each group is a letter, then the letters that commonly follow it in English and in technical names. */
const followers = `abcdfgiklmnprstuvwxyz baeilorsuy cacehiklorstuy dabdeilorsuy eabcdefgilmnopqrstuvwxy faefilortuy
  gaeghilnorstu haeiorstuy iabcdefgklmnoprstvxz jaeosu kaeis ladeilostuvy mabeilmopsuy nacdefgiklmnostuvy
  oabcdfgiklmnoprstuvwx padeghiloprstuy qlu rabcdefgiklmnoprstuvy sacefhiklmopqstuwy tacefhiloprstuwy
  uabcdegilmnprst vaeio waehinors xceipt yeilmnpst zaeiou`;
const commonPairs = new Set(followers.split(/\s+/).flatMap(([first, ...rest]) => rest.map((next) => first + next)));

const piece = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const capitalisedWord = /^[A-Z][a-z]{2}/;
const LONGEST_JUDGED = 512;

function rarePairs(letters: string): number {
  const lower = letters.toLowerCase();
  let count = 0;
  for (let at = 0; at + 1 < lower.length; at++) if (!commonPairs.has(lower.slice(at, at + 2))) count++;
  return count;
}

/** How often a run of letters and digits does what words do not: a rare pair, or a change of case or kind. */
function surprises(run: string): number {
  return (run.match(piece) ?? []).reduce((total, text, index) => {
    const change = index === 0 ? 0 : capitalisedWord.test(text) ? 0.5 : 1;
    return total + change + (/^\d/.test(text) ? 0 : rarePairs(text));
  }, 0);
}

function isRandomRun(run: string): boolean {
  if (/^\d+$/.test(run)) return run.length >= 15;
  if (run.length < 8) return run.length >= 6 && /\d/.test(run) && surprises(run) >= 4;
  return run.length >= 48 || /^[0-9a-f]+$/i.test(run) || surprises(run) >= Math.max(3.5, run.length * 0.28);
}

/** Whether the text holds a stretch that no person would choose as a name. */
export function looksRandom(text: string): boolean {
  const runs = text.slice(0, LONGEST_JUDGED).match(/[A-Za-z0-9]+/g) ?? [];
  if (runs.some(isRandomRun)) return true;
  const total = runs.reduce((sum, run) => sum + surprises(run), 0);
  return total >= Math.max(6, runs.join("").length * 0.42);
}

/** As a password manager mixes both cases, digits and brackets: the kind of character changes at most steps. */
export function isJumble(text: string): boolean {
  if (!/^(?=.*[a-z])(?=.*[A-Z])(?=.*[!@#$^&*()<>[\]{}?])[!#-~]{10,128}$/.test(text)) return false;
  const stretches = text.match(/[A-Z][a-z]{2,}|[a-z]+|[A-Z]+|\d+|[^A-Za-z\d]+/g)?.length ?? 0;
  return !/a-z|A-Z|0-9|\\[dws]|\*\*/.test(text) && stretches >= text.length * 0.55;
}

export function readsAsWord(letters: string): boolean {
  return rarePairs(letters) <= 2;
}
