const SHORTEST_BASE64 = 7;

const hex = (character: string, width: number): string => character.charCodeAt(0).toString(16).padStart(width, "0");
const jsonEscaped = (text: string): string => JSON.stringify(text).slice(1, -1);
const unicodeEscaped = (character: string): string => `\\u${hex(character, 4)}`;

/** As JavaScript, Python, Go, PHP and .NET write it, and as JSON inside JSON. */
function jsonForms(text: string): string[] {
  const json = jsonEscaped(text);
  const ascii = json.replace(/[\u0080-\uffff]/g, unicodeEscaped);
  const upperCase = (character: string): string => `\\u${hex(character, 4).toUpperCase()}`;
  return [
    json,
    ascii,
    json.replace(/[&<>]/g, unicodeEscaped),
    ascii.replaceAll("/", "\\/"),
    json.replaceAll('\\"', "\\u0022").replace(/[&<>'+`\u0080-\uffff]/g, upperCase),
    jsonEscaped(json),
  ];
}

function percentForms(text: string): string[] {
  const wellFormed = Buffer.from(text).toString();
  const component = encodeURIComponent(wellFormed);
  const strict = component.replace(/[!'()*]/g, (character) => `%${hex(character, 2).toUpperCase()}`);
  const form = new URLSearchParams({ v: text }).toString().slice(2);
  const forms = [
    component,
    strict,
    form,
    strict.replaceAll("%20", "+"),
    strict.replaceAll("%2F", "/"),
    encodeURI(wellFormed),
  ];
  return [...forms, ...forms.map((encoded) => encoded.replace(/%[0-9A-F]{2}/g, (code) => code.toLowerCase()))];
}

/** Alone, and at each of the three offsets that it can have inside a longer encoded text. */
function base64Forms(text: string): string[] {
  const inner = [0, 1, 2].map((offset) => {
    const bytes = Buffer.from(" ".repeat(offset) + text);
    return bytes.toString("base64").slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
  const padded = Buffer.from(text).toString("base64");
  return [padded, padded.replace(/=+$/, ""), ...inner]
    .filter((encoded) => encoded.length >= SHORTEST_BASE64)
    .flatMap((encoded) => [encoded, encoded.replaceAll("+", "-").replaceAll("/", "_"), encodeURIComponent(encoded)]);
}

/** The text, and the spellings in which a program commonly passes it on. */
export function encodedForms(text: string): Set<string> {
  const escaped = /^[\w.-]*$/.test(text) ? [] : [...jsonForms(text), ...percentForms(text)];
  return new Set([text, ...escaped, ...base64Forms(text)]);
}
