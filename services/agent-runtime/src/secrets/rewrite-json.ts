type Container = Record<string, unknown>;

export interface Rewriter {
  /** Returns its argument to leave it alone. */
  text(text: string): string;
  number?(value: number | bigint): number | bigint | string;
  keeps?(key: string, owner: Container): boolean;
  keepsKey?(key: string): boolean;
}

function renameKeys(owner: Container, renamed: ReadonlyMap<string, string>): void {
  const entries = Object.entries(owner);
  for (const [key] of entries) delete owner[key];
  for (const [key, value] of entries) {
    let name = renamed.get(key) ?? key;
    for (let count = 2; Object.hasOwn(owner, name); count++) name = `${renamed.get(key) ?? key} ${count}`;
    Object.defineProperty(owner, name, { value, enumerable: true, writable: true, configurable: true });
  }
}

function rewriteLeaf(value: unknown, rewriter: Rewriter, pending: object[]): unknown {
  if (typeof value === "string") return rewriter.text(value);
  if (typeof value === "number" || typeof value === "bigint") return rewriter.number ? rewriter.number(value) : value;
  if (typeof value === "object" && value !== null) pending.push(value);
  return value;
}

function rewriteObject(owner: Container, rewriter: Rewriter, pending: object[]): void {
  let renamed: Map<string, string> | undefined;
  for (const key in owner) {
    const value = owner[key];
    const isKept = typeof value !== "object" && rewriter.keeps?.(key, owner);
    const rewritten = isKept ? value : rewriteLeaf(value, rewriter, pending);
    if (rewritten !== value) owner[key] = rewritten;
    const name = rewriter.text(key);
    if (name !== key && !rewriter.keepsKey?.(key)) renamed = (renamed ?? new Map()).set(key, name);
  }
  if (renamed) renameKeys(owner, renamed);
}

/** Rewrites the strings and keys of a JSON value in place, at any depth. */
export function rewriteJson<T>(root: T, rewriter: Rewriter): T {
  const pending: object[] = [];
  const result = rewriteLeaf(root, rewriter, pending);
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (!Array.isArray(next)) {
      rewriteObject(next as Container, rewriter, pending);
      continue;
    }
    for (let index = 0; index < next.length; index++) {
      const rewritten = rewriteLeaf(next[index], rewriter, pending);
      if (rewritten !== next[index]) next[index] = rewritten;
    }
  }
  return result as T;
}
