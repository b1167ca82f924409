import type { movingEndpoints } from "../../contracts/moving.ts";
import type { Runtime } from "../../runtime.ts";
import type { Handlers } from "../handlers.ts";

export function movingRoutes(runtime: Runtime, url: string): Handlers<typeof movingEndpoints> {
  let turn: Promise<unknown> = Promise.resolve();
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = turn.then(work);
    turn = result.catch(() => undefined);
    return result;
  }

  return {
    "POST /api/agent/import": async (request) => {
      const { importServers } = await import("../../moving/import/import-servers.ts");
      return request.dryRun ? importServers(runtime, request) : inTurn(() => importServers(runtime, request));
    },
    "GET /api/agent/setup": async () => {
      const { listApps } = await import("../../moving/list-apps.ts");
      return { apps: listApps(runtime.env) };
    },
    "POST /api/agent/setup": async (request) => {
      const { setUp } = await import("../../moving/setup/set-up.ts");
      return request.dryRun ? setUp(runtime, url, request) : inTurn(() => setUp(runtime, url, request));
    },
  };
}
