import type { Tool } from "../contracts/catalogue.ts";
import { oncePer } from "../contracts/once-per.ts";
import { isObject, objectOr } from "./json-rpc.ts";

interface Mirror {
  readonly header: unknown;
  readonly type: unknown;
  /** Undefined where the property is reached by anything but `properties`. */
  readonly path: readonly string[] | undefined;
}

const ANNOTATION = "x-mcp-header";
const dataKeywords = new Set(["const", "enum", "default", "examples"]);
const namedSchemaKeywords = new Set(["$defs", "definitions", "patternProperties", "dependentSchemas"]);
const encoded = /^=\?base64\?(.*)\?=$/s;

function findMirrors(schema: unknown, path: readonly string[] | undefined): Mirror[] {
  if (Array.isArray(schema)) return schema.flatMap((branch) => findMirrors(branch, undefined));
  if (!isObject(schema)) return [];
  return Object.entries(schema).flatMap(([keyword, value]): Mirror[] => {
    if (keyword === ANNOTATION) return [{ header: value, type: schema.type, path }];
    if (keyword === "properties") {
      return Object.entries(objectOr(value)).flatMap(([name, child]) => findMirrors(child, path && [...path, name]));
    }
    if (dataKeywords.has(keyword)) return [];
    return findMirrors(namedSchemaKeywords.has(keyword) ? Object.values(objectOr(value)) : value, undefined);
  });
}

const mirrorsOf = oncePer((tool: Tool) => findMirrors(tool.inputSchema, []));

export function hasValidParamHeaders(tool: Tool): boolean {
  const mirrors = mirrorsOf(tool);
  const isValid = ({ header, type, path }: Mirror): boolean =>
    typeof header === "string" &&
    /^[\w!#$%&'*+.^`|~-]+$/.test(header) &&
    (type === "string" || type === "integer" || type === "boolean") &&
    Boolean(path?.length);
  const names = new Set(mirrors.map(({ header }) => String(header).toLowerCase()));
  return mirrors.every(isValid) && names.size === mirrors.length;
}

/** Each `Mcp-Param-*` header that a call must carry, with the argument that it mirrors. */
export function mirroredArguments(tool: Tool, args: unknown): [header: string, value: string | number | boolean][] {
  return mirrorsOf(tool).flatMap(({ header, path }) => {
    const value = path?.reduce<unknown>((parent, name) => objectOr(parent)[name], args);
    const isScalar = typeof value === "string" || typeof value === "number" || typeof value === "boolean";
    return isScalar ? [[`Mcp-Param-${header}`, value]] : [];
  });
}

export function encodeHeaderValue(value: string): string {
  const isPlain = /^[!-~]([\t -~]*[!-~])?$/.test(value) && !encoded.test(value);
  return isPlain ? value : `=?base64?${Buffer.from(value).toString("base64")}?=`;
}

export function headerAgrees(header: unknown, value: string | number | boolean): boolean {
  if (typeof header !== "string") return false;
  const base64 = encoded.exec(header)?.[1];
  if (base64 !== undefined) return base64 === Buffer.from(String(value)).toString("base64");
  return typeof value === "number" ? header !== "" && Number(header) === value : header === String(value);
}
