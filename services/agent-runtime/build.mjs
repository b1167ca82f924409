import { chmod, rm } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

const outdir = join(import.meta.dirname, "dist");

await rm(outdir, { recursive: true, force: true });
await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: { hushport: "src/cli/main.ts" },
  outdir,
  chunkNames: "[name]-[hash]",
  bundle: true,
  splitting: true,
  minifyWhitespace: true,
  minifySyntax: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  external: ["next"],
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  logLevel: "warning",
});
await chmod(join(outdir, "hushport.js"), 0o755);
