const LINE_CONTINUATION = "\\\n";
const quoted = /'([^']*)'|"((?:\\"|[^"])*)"|\\( )/g;
const word = new RegExp(`(?:${quoted.source}|[^\\s'"])+`, "g");

/** No shell runs these, so only quotes and white space mean anything: `C:\dir`, `a&b` and `${KEY}` stay as typed. */
export function splitArguments(text: string): string[] | undefined {
  if (text.replace(word, "").trim()) return undefined;
  const words = [...text.matchAll(word)].filter(({ index }) => !text.startsWith(LINE_CONTINUATION, index));
  return words.map(([found]) =>
    found.replace(quoted, (_, single?: string, double?: string) => single ?? double?.replaceAll('\\"', '"') ?? " "),
  );
}

export function joinArguments(args: readonly string[]): string {
  return args.map((arg) => (/^[^\s'"]*[^\s'"\\]$/.test(arg) ? arg : `'${arg.replaceAll("'", `'"'"'`)}'`)).join(" ");
}
