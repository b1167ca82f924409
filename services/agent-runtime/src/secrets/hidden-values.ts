import * as Redacted from "effect/Redacted";
import { type Connector, type Location, locations, type Secret } from "../connector-contract.ts";
import { oncePer } from "../contracts/once-per.ts";
import { credentialParts, innerTexts, textsToHide } from "./credential-parts.ts";
import { namesCredential, wordsOf } from "./key-names.ts";
import { isAddress, isAuthSetting, isFilePath } from "./value-kinds.ts";

const SHORTEST_TEXT = 4;

/** `CREDENTIALS=key.json` and `AUTH_SERVER=id.example` name a place; `TOKEN=a.b.cd` does not. */
function pointsElsewhere(key: string, value: string): boolean {
  const last = wordsOf(key).at(-1) ?? "";
  if (/^pass(?:word|wd)?$/.test(last)) return isFilePath(value) && /^[^!#$%&*?^]*$/.test(value) && /.[/\\]/.test(value);
  if (last === "dsn" && value.includes("=")) return true;
  if (isFilePath(value) || /^[a-z][a-z0-9+.-]*:\/\/|^[\w./-]+\.(?:json|pem|p12|txt|ya?ml)$/i.test(value)) return true;
  return isAddress(value) && !namesCredential(last);
}

function namedTexts(key: string, value: string): string[] {
  if (!namesCredential(key) || pointsElsewhere(key, value) || isAuthSetting(value)) return [];
  return innerTexts(key, value);
}

/** The texts that give a value away, the whole value first. An ordinary setting has none. */
export function hiddenTexts(key: string, stored: string, override?: boolean): string[] {
  const value = stored.trim();
  if (override === false || value === "") return [];
  const found = [...credentialParts(value).flatMap(textsToHide), ...namedTexts(key, value)].filter(
    (text) => text.length >= SHORTEST_TEXT,
  );
  return override || found.length > 0 ? [...new Set([value, ...found])] : [];
}

export function overrideOf(connector: Connector, location: Location, key: string): boolean | undefined {
  const overrides = connector.scrub?.[location];
  if (!overrides) return undefined;
  if (Object.hasOwn(overrides, key)) return overrides[key];
  if (location === "env") return undefined;
  return Object.entries(overrides).find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
}

export interface HiddenKey {
  readonly location: Location;
  readonly key: string;
  readonly texts: readonly Secret[];
}

export const hiddenKeys = oncePer((connector: Connector): readonly HiddenKey[] => {
  const at = (location: Location): HiddenKey[] =>
    Object.entries(connector[location]).flatMap(([key, value]) => {
      const texts = hiddenTexts(key, Redacted.value(value), overrideOf(connector, location, key));
      return texts.length > 0 ? [{ location, key, texts: texts.map((text) => Redacted.make(text)) }] : [];
    });
  return locations.flatMap(at);
});
