import { build } from "./support/project.mjs";

build({ force: !process.argv.includes("--if-changed") });
