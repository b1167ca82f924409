import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

function filesAt(path) {
  const info = statSync(path, { throwIfNoEntry: false });
  if (!info?.isDirectory()) return info ? [path] : [];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesAt(join(path, name)));
}

function digestOf(folder, inputs) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap((input) => filesAt(join(folder, input)))) {
    hash.update(`\0${file.slice(folder.length)}\0`).update(readFileSync(file));
  }
  return hash.digest("hex");
}

/** Runs `make` unless the stamp, which lies among what it makes, shows that it ran on these very inputs. */
export function whenChanged({ folder, inputs, stamp, force = false }, make) {
  const digest = digestOf(folder, inputs);
  const path = join(folder, stamp);
  if (!force && existsSync(path) && readFileSync(path, "utf8") === digest) return;
  make();
  writeFileSync(path, digest);
}
