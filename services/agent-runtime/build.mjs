import { spawnSync } from "node:child_process";
import { chmod, copyFile, mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build, transform } from "esbuild";
import { licencesOf } from "../../scripts/support/licences.mjs";

const outdir = join(import.meta.dirname, "dist");
const common = { platform: "node", target: "node20.19", minifyWhitespace: true, minifySyntax: true };

const { outputFiles, metafile } = await build({
  ...common,
  absWorkingDir: import.meta.dirname,
  entryPoints: { main: "src/cli/main.ts" },
  outdir,
  chunkNames: "[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  mainFields: ["module", "main"],
  metafile: true,
  write: false,
  logLevel: "warning",
});

// esbuild splits only ES modules, and Node starts CommonJS much sooner: so split first, then convert.
async function writeAsCommonJs({ path, text }) {
  const { code } = await transform(text, {
    ...common,
    format: "cjs",
    supported: { "dynamic-import": false },
    define: { "import.meta.dirname": "__dirname", "import.meta.url": "moduleUrl" },
    banner: `"use strict";${text.includes("import.meta.url") ? 'const moduleUrl=require("node:url").pathToFileURL(__filename).href;' : ""}`,
  });
  await writeFile(path, code);
}

/** Runs a command that changes nothing, and saves what V8 compiled for it. */
function writeCodeCache(bin) {
  const program = `
    const { chunks } = require(process.argv[1]);
    process.on("exit", () => {
      for (const { filename, script } of chunks.values()) fs.writeFileSync(filename + ".cache", script.createCachedData());
    });`;
  spawnSync(process.execPath, ["-e", program, bin, "status"], { env: { HUSHPORT_HOME: outdir } });
}

const bin = join(outdir, "hushport.js");
await rm(outdir, { recursive: true, force: true });
await mkdir(outdir);
await Promise.all(outputFiles.map(writeAsCommonJs));
await writeFile(join(outdir, "package.json"), '{ "type": "commonjs" }\n');
const bundled = Object.keys(metafile.inputs).map((input) => join(import.meta.dirname, input));
await writeFile(join(outdir, "LICENSES.txt"), licencesOf(bundled));
await copyFile(join(import.meta.dirname, "loader.cjs"), bin);
await chmod(bin, 0o755);
writeCodeCache(bin);
