import { HushportError } from "../../contracts/errors.ts";
import { ENCODED_SUFFIX, placeholder } from "../../secrets/placeholders.ts";
import type { ServerEntry } from "./server-entry.ts";
import {
  type Part,
  type Reference,
  type Surroundings,
  type VariableSyntax,
  variableReader,
  WORKSPACE,
} from "./variables.ts";

const isMissing = (part: Part): part is Reference => typeof part !== "string" && part.value === undefined;
const textOf = (part: Part): string => (typeof part === "string" ? part : (part.value ?? part.label));
const afterOrigin = /^[a-z]+:\/\/[^/?#]*[/?]/i;

function asUrlText(part: Part): Part {
  if (typeof part === "string" || /^[\w.~-]*$/.test(part.value ?? "")) return part;
  return { ...part, label: part.label + ENCODED_SUFFIX, key: part.key + ENCODED_SUFFIX };
}

/** Resolves one entry's variables. A value that may be secret goes into `env`, and leaves a placeholder. */
export class Resolver {
  readonly #env = new Map<string, string>();
  readonly #needs = new Map<string, string>();
  readonly #keysByLabel = new Map<string, string>();
  readonly #unreadFiles: string[] = [];
  readonly #read: (text: string) => Part[];

  constructor(entry: ServerEntry, syntaxes: readonly VariableSyntax[], around: Surroundings) {
    const filed = new Map<string, string | undefined>();
    const variable = (name: string): string | undefined => around.variable(name) || filed.get(name);
    this.#read = variableReader(syntaxes, { ...around, variable });
    if (entry.envFile) {
      const path = this.#read(entry.envFile);
      const values = path.some(isMissing) ? undefined : around.envFile(path.map(textOf).join(""));
      if (!values) this.#unreadFiles.push(`the values of its envFile, ${entry.envFile}`);
      for (const [key, value] of Object.entries(values ?? {})) filed.set(key, value);
    }
    if (!entry.url) for (const [key, value] of filed) this.#env.set(key, value ?? "");
    for (const [key, value] of Object.entries(this.values(entry.env))) {
      this.#env.set(key, value);
      this.#keysByLabel.set(placeholder(key), key);
    }
  }

  env(): Record<string, string> {
    return Object.fromEntries(this.#env);
  }

  neededKeys(): string[] {
    return [...this.#needs.keys()];
  }

  lacks(): string[] {
    return [...[...this.#needs].map(([key, source]) => `${key} (${source})`), ...this.#unreadFiles];
  }

  /** For env and headers. A value that lacks a part is left empty. */
  values(written: Readonly<Record<string, string>>): Record<string, string> {
    const resolve = ([key, text]: [string, string]): [string, string] => {
      const parts = this.#read(text);
      const missing = parts.filter(isMissing).map((part) => part.label);
      if (missing.length === 0) return [key, parts.map(textOf).join("")];
      this.#needs.set(key, `${parts[0] === "Bearer " ? "Bearer " : ""}${missing.join(", ")}`);
      return [key, ""];
    };
    return Object.fromEntries(Object.entries(written).map(resolve));
  }

  /** For a field that cannot hold a placeholder. */
  inline(text: string, field: "command" | "cwd"): string {
    return this.#read(text)
      .map((part) => this.#shown(part, field))
      .join("");
  }

  withPlaceholders(text: string): string {
    const hide = (part: Part): string =>
      typeof part !== "string" && part.label === WORKSPACE ? textOf(part) : this.#hidden(part);
    return this.#read(text).map(hide).join("");
  }

  url(text: string): string {
    const add = (url: string, part: Part): string =>
      url + (afterOrigin.test(url) ? this.#hidden(asUrlText(part)) : this.#shown(part, "url"));
    return this.#read(text).reduce(add, "");
  }

  #shown(part: Part, field: string): string {
    if (!isMissing(part) || (field === "cwd" && part.label === WORKSPACE)) return textOf(part);
    const fix = "Set it or write the value in, then import again";
    throw new HushportError("missing-value", `Its ${field} needs ${part.label}, which has no value here. ${fix}.`);
  }

  #hidden(part: Part): string {
    if (typeof part === "string" || (part.open && part.value !== undefined) || part.value === "") return textOf(part);
    const known = this.#keysByLabel.get(part.label);
    if (known && (part.value === undefined || this.#env.get(known) === part.value)) return placeholder(known);
    let key = part.key;
    const isTaken = (): boolean => this.#env.has(key) && this.#env.get(key) !== part.value;
    for (let count = 2; isTaken(); count++) key = `V${count}_${part.key}`;
    this.#env.set(key, part.value ?? "");
    this.#keysByLabel.set(part.label, key);
    if (part.value === undefined) this.#needs.set(key, part.label);
    return placeholder(key);
  }
}
