import * as Redacted from "effect/Redacted";
import { type Connector, type Location, locations, type Secret } from "../connector-contract.ts";
import { credentialParts, textsToHide } from "./credential-parts.ts";
import { namesCredential } from "./key-names.ts";
import { isAddress, isPlainShortWord } from "./value-kinds.ts";

export interface HiddenKey {
  readonly location: Location;
  readonly key: string;
  readonly texts: readonly Secret[];
}

function namedTexts(key: string, value: string): string[] {
  if (!namesCredential(key) || isAddress(value) || /^[a-z][a-z0-9+.-]*:\/\//i.test(value)) return [];
  const cookies = /cookie/i.test(key) ? value.split(";").map((pair) => pair.slice(pair.indexOf("=") + 1).trim()) : [];
  const afterScheme = /^[A-Za-z-]+ +(\S+)$/.exec(value)?.slice(1) ?? [];
  return [value, ...afterScheme, ...cookies].filter((text) => !isPlainShortWord(text));
}

/** The texts that stand for one value in results: none for an ordinary setting. */
export function textsOf(key: string, stored: string, override?: boolean): string[] {
  const value = stored.trim();
  if (override === false || value === "") return [];
  const found = [...credentialParts(value).flatMap(textsToHide), ...namedTexts(key, value)];
  const isHidden = override === true || found.some((text) => text.length >= 4);
  return isHidden ? [...new Set([value, ...found.filter((text) => text.length >= 4)])] : [];
}

function overrideOf(connector: Connector, location: Location, key: string): boolean | undefined {
  const matches = (name: string): boolean =>
    location === "headers" ? name.toLowerCase() === key.toLowerCase() : name === key;
  return Object.entries(connector.scrub?.[location] ?? {}).find(([name]) => matches(name))?.[1];
}

const known = new WeakMap<Connector, readonly HiddenKey[]>();

export function hiddenKeys(connector: Connector): readonly HiddenKey[] {
  const hidden =
    known.get(connector) ??
    locations.flatMap((location) =>
      Object.entries(connector[location]).flatMap(([key, value]) => {
        const texts = textsOf(key, Redacted.value(value), overrideOf(connector, location, key));
        return texts.length > 0 ? [{ location, key, texts: texts.map((text) => Redacted.make(text)) }] : [];
      }),
    );
  known.set(connector, hidden);
  return hidden;
}
