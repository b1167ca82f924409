import { isDeepStrictEqual } from "node:util";
import { type Document, isMap, isScalar, Scalar, YAMLMap } from "yaml";
import { HushportError } from "../contracts/errors.ts";
import { limits } from "../contracts/limits.ts";
import { parseAuth } from "./auth-file.ts";
import type { AuthFile } from "./file-schemas.ts";
import { refuser, TOO_LARGE } from "./file-text.ts";

const joinComments = (...comments: (string | null | undefined)[]): string | null =>
  comments.filter(Boolean).join("\n") || null;

function blockMapFor(tree: Document, empty: unknown): YAMLMap {
  const map = new YAMLMap(tree.schema);
  if (isMap(empty) || isScalar(empty)) map.commentBefore = joinComments(empty.commentBefore, empty.comment);
  return map;
}

const holdsEntries = (node: unknown): node is YAMLMap => isMap(node) && node.items.length > 0;

function put(tree: Document, reference: string, token: string): void {
  if (!holdsEntries(tree.contents)) tree.contents = blockMapFor(tree, tree.contents);
  if (!holdsEntries(tree.get("mcp", true))) tree.set("mcp", blockMapFor(tree, tree.get("mcp", true)));
  const path = ["mcp", reference, "token"];
  const old = tree.getIn(path, true);
  const scalar = Object.assign(isScalar(old) ? old : new Scalar(token), { value: token, type: Scalar.QUOTE_DOUBLE });
  tree.setIn(path, scalar);
}

function drop(tree: Document, reference: string): void {
  const entries = tree.get("mcp", true);
  if (!isMap(entries)) return;
  const index = entries.items.findIndex(({ key }) => isScalar(key) && key.value === reference);
  const [removed] = entries.items.splice(index, 1);
  const above = isScalar(removed?.key) ? removed.key.commentBefore : undefined;
  const next = entries.items[index]?.key;
  if (isScalar(next)) next.commentBefore = joinComments(above, next.commentBefore);
  else entries.comment = joinComments(above, entries.comment);
}

function applied({ mcp, ...rest }: AuthFile, reference: string, token: string | undefined): AuthFile {
  const others = Object.entries(mcp ?? {}).filter(([key]) => key !== reference);
  return { ...rest, mcp: Object.fromEntries(token === undefined ? others : [...others, [reference, { token }]]) };
}

/** The file's text with one token set, or removed when `token` is undefined. Nothing else changes its meaning. */
export function editAuth(path: string, text: string, reference: string, token: string | undefined): string {
  const { tree, value } = parseAuth(path, text);
  if (token === undefined && !Object.hasOwn(value.mcp ?? {}, reference)) {
    throw new HushportError("not-found", `${path} holds no token of that name. Run \`hushport secret list\`.`);
  }
  const refuse = refuser("broken-source", path);
  const indent = /^( +)[^\s#]/m.exec(text)?.[1]?.length ?? 2;
  try {
    if (token === undefined) drop(tree, reference);
    else put(tree, reference, token);
    const edited = tree.toString({ indent, lineWidth: 0 }).replaceAll(/\r?\n/g, text.includes("\r\n") ? "\r\n" : "\n");
    if (Buffer.byteLength(edited) > limits.yamlBytes) throw refuse(`With this token: ${TOO_LARGE}`);
    if (isDeepStrictEqual(parseAuth(path, edited).value, applied(value, reference, token))) return edited;
  } catch (error) {
    if (error instanceof HushportError) throw error;
  }
  throw refuse("That entry shares its value with another through a YAML alias. Edit the file by hand");
}
