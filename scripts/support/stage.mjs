import { execSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.mjs";

/** Lays out `app`, the shell, and beside it `hushport`, which holds the very files of the npm package. */
export async function stage(folder) {
  rmSync(folder, { recursive: true, force: true });
  const packed = execSync("npm pack --dry-run --json --ignore-scripts", { cwd: root, maxBuffer: 2 ** 26 });
  for (const { path } of JSON.parse(packed)[0].files) cpSync(join(root, path), join(folder, "hushport", path));

  const { build } = await import("esbuild");
  await build({
    entryPoints: [join(root, "electron/src/main.ts")],
    outfile: join(folder, "app/main.cjs"),
    bundle: true,
    platform: "node",
    external: ["electron"],
    define: { "import.meta.dirname": "__dirname" },
    logLevel: "warning",
  });
  const { version, description, license } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const manifest = {
    name: "hushport-desktop",
    productName: "Hushport",
    version,
    description,
    license,
    main: "main.cjs",
  };
  writeFileSync(join(folder, "app/package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  cpSync(join(root, "electron/icon.png"), join(folder, "app/icon.png"));
}
