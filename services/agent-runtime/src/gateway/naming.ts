import { createHash } from "node:crypto";
import type { Connector } from "../connector-contract.ts";
import { oncePer } from "../contracts/once-per.ts";
import { objectOr } from "../protocol/json-rpc.ts";

const VALID_NAME = /^[A-Za-z0-9_-]{1,48}$/;
const SHORT_ID_LENGTH = 20;
const STEM_LENGTH = 39;
const SEPARATOR = "__";

export interface Named {
  readonly name: string;
}

/** An item as the server lists it, and as `/mcp` does. */
export interface Renamed<T> {
  readonly own: T;
  readonly exposed: T;
}

function respell(id: string, name: string, attempt: number): string {
  const stem = `${id.slice(0, SHORT_ID_LENGTH)}${SEPARATOR}${name.replace(/[^A-Za-z0-9_-]+/g, "_")}`;
  const hash = createHash("sha256").update(`${id}\n${name}\n${attempt}`).digest("hex").slice(0, 8);
  return `${stem.slice(0, STEM_LENGTH)}_${hash}`;
}

/** Clients keep compiled output schemas by `$id`, which two servers may well share. */
function withoutSchemaId<T extends Named>(item: T): T {
  const { $id, ...schema } = objectOr(objectOr(item).outputSchema);
  return $id === undefined || /"\$ref":"[^#]/.test(JSON.stringify(schema)) ? item : { ...item, outputSchema: schema };
}

/** Names that fit stay `ID__NAME`. Others end in a hash of the id and the name, so a restart keeps them. */
export function renameAll<T extends Named>(
  id: string,
  items: readonly T[],
  isTaken: (name: string) => boolean = () => false,
): ReadonlyMap<string, Renamed<T>> {
  const plainOf = ({ name }: T): string => `${id}${SEPARATOR}${name}`;
  const plain = new Set(items.map(plainOf).filter((name) => VALID_NAME.test(name) && !isTaken(name)));
  const table = new Map<string, Renamed<T>>();
  for (const own of items) {
    let name = plainOf(own);
    if (!plain.has(name)) {
      let attempt = 0;
      do name = respell(id, own.name, attempt++);
      while (plain.has(name) || table.has(name) || isTaken(name));
    }
    table.set(name, { own, exposed: { ...withoutSchemaId(own), name } });
  }
  return table;
}

const indexByPrefix = oncePer((connectors: readonly Connector[]): ReadonlyMap<string, Connector[]> => {
  const index = new Map<string, Connector[]>();
  for (const connector of connectors) {
    for (const prefix of new Set([connector.id, connector.id.slice(0, SHORT_ID_LENGTH)])) {
      index.set(prefix, [...(index.get(prefix) ?? []), connector]);
    }
  }
  return index;
});

/** The connectors that a name on `/mcp` could belong to, shortest id first. An id may itself hold `__`. */
export function possibleOwners(connectors: readonly Connector[], name: string): Connector[] {
  const index = indexByPrefix(connectors);
  const owners: Connector[] = [];
  for (let at = name.indexOf(SEPARATOR); at !== -1 && at <= 64; at = name.indexOf(SEPARATOR, at + 1)) {
    for (const owner of index.get(name.slice(0, at)) ?? []) if (!owners.includes(owner)) owners.push(owner);
  }
  return owners;
}

/** Connectors with a shorter id whose names could equal this one's, as `a` + `b__c` and `a__b` + `c` do. */
export function rivalsOf(connectors: readonly Connector[], { id }: Connector): Connector[] {
  if (!id.includes(SEPARATOR) && !id.endsWith("_")) return [];
  return possibleOwners(connectors, id + SEPARATOR).filter((rival) => rival.id.length < id.length);
}

export const ownNameIn = (name: string, { id }: Connector): string => name.slice(id.length + SEPARATOR.length);
