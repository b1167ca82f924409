import { execSync } from "node:child_process";

const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1" };
execSync("node build.mjs", { cwd: "services/agent-runtime", stdio: "inherit" });
execSync("npx next build", { cwd: "frontend", stdio: "inherit", env });
