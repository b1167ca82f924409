import { build, hushport } from "./support/project.mjs";
import { node } from "./support/run.mjs";

build();
node([hushport, "open", ...process.argv.slice(2)]);
