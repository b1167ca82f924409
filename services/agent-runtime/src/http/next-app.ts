import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { HushportError } from "../contracts/errors.ts";
import { installRoot } from "../control/launcher.ts";
import { readText } from "../storage/files.ts";
import { restContextsWhenIdle } from "./next-contexts.ts";

type NextHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;
type CreateNext = (options: object) => { prepare(): Promise<void>; getRequestHandler(): NextHandler };

let loaded: Promise<NextHandler> | undefined;

async function load(url: string): Promise<NextHandler> {
  const dir = join(installRoot, "frontend");
  const manifest = join(dir, ".next/required-server-files.json");
  const built = await readText(manifest);
  if (!built) throw new HushportError("runtime-unavailable", "The app has not been built. Run `npm run build`.");
  const { config } = JSON.parse(built);
  // Next.js would otherwise copy each page that it serves into the install folder.
  config.experimental.isrFlushToDisk = false;
  // As Next.js's standalone server does, so that it needs none of its build tools. The runtime's own
  // environment was copied before this, so no server inherits these.
  Object.assign(process.env, {
    NODE_ENV: "production",
    NEXT_UNHANDLED_REJECTION_FILTER: "disabled",
    NEXT_TELEMETRY_DISABLED: "1",
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(config),
  });
  const { hostname, port } = new URL(url);
  const track = restContextsWhenIdle();
  const next: CreateNext = createRequire(manifest)("next");
  // Given no server, Next.js would listen for upgrades on ours.
  const app = next({ dir, dev: false, quiet: true, hostname, port: Number(port), httpServer: createServer() });
  await app.prepare();
  const handle = app.getRequestHandler();
  return (request, response) => {
    track(response);
    return handle(request, response);
  };
}

/** Loads Next.js on first use. */
export function nextHandler(url: string): Promise<NextHandler> {
  loaded ??= load(url).catch((error) => {
    loaded = undefined;
    throw error;
  });
  return loaded;
}
