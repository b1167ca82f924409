import { type ConnectorInput, type Location, MASK } from "../connector-contract.ts";
import { HushportError } from "../contracts/errors.ts";
import { checkKeys } from "./check-sendable.ts";

type Values = Record<string, string>;

export function checkNoMask(fields: object): void {
  const [field] = Object.entries(fields).find(([, value]) => JSON.stringify(value).includes(MASK)) ?? [];
  if (field === undefined) return;
  const message = `${field} holds the mask, which stands only for a whole env or header value. Type the real text.`;
  throw new HushportError("invalid-input", message, field);
}

function destination({ transport, url }: ConnectorInput): string {
  return transport === "http" && url ? new URL(url.trim()).origin : transport;
}

function keepAt(location: Location, input: ConnectorInput, stored: ConnectorInput | undefined): Values {
  const sent = Object.entries(input[location] ?? {});
  const keys = sent.map(([key]) => key);
  checkNoMask({ [location]: keys });
  checkKeys(location, keys);
  const compared = (key: string): string => (location === "headers" ? key.toLowerCase() : key);
  const kept = new Map(Object.entries(stored?.[location] ?? {}).map(([key, value]) => [compared(key), value]));
  const hasMoved = stored !== undefined && destination(stored) !== destination(input);

  const realValue = (key: string, value: string): string => {
    if (!value.includes(MASK)) return value;
    const refused = (reason: string): HushportError =>
      new HushportError("invalid-input", `${location}.${key} ${reason}`, `${location}.${key}`);
    if (value !== MASK) throw refused("holds the mask and other text. Type the whole value, or leave the mask alone.");
    const real = kept.get(compared(key));
    if (real === undefined) throw refused("is masked, but no value is stored under that name. Enter the value.");
    if (hasMoved) throw refused("is not kept when the transport or the URL's origin changes. Enter the values again.");
    return real;
  };
  return Object.fromEntries(sent.map(([key, value]) => [key, realValue(key, value)]));
}

/** The input's values, with each mask replaced by what is stored for the same location and key. */
export function keepMaskedValues(input: ConnectorInput, stored: ConnectorInput | undefined): Record<Location, Values> {
  return { env: keepAt("env", input, stored), headers: keepAt("headers", input, stored) };
}
