import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { generatedPages } from "./reference/pages.ts";

for (const [path, text] of Object.entries(generatedPages())) writeFileSync(join(import.meta.dirname, "..", path), text);
