import * as Schema from "effect/Schema";
import { type catalogueEndpoints, Progress } from "../../contracts/catalogue.ts";
import type { Runtime } from "../../runtime.ts";
import { RUNTIME_LOG } from "../../upstream/connector-log.ts";
import type { Handlers } from "../handlers.ts";

const isProgress = Schema.is(Progress);

export function catalogueRoutes({ operator, connectors, log }: Runtime): Handlers<typeof catalogueEndpoints> {
  return {
    "POST /api/agent/connectors/test": ({ id }) => operator.test(id),
    "POST /api/agent/connectors/call": (request, { signal }) => operator.call(request, signal),
    "POST /api/agent/connectors/call/stream": async (request, { signal, emit }) => {
      const onProgress = ({ progress, total, message }: Record<string, unknown>): void => {
        const line = { progress, ...(total !== undefined && { total }), ...(message !== undefined && { message }) };
        if (isProgress(line)) emit(line);
      };
      emit(await operator.call(request, signal, onProgress));
    },
    "GET /api/agent/connectors/catalogue": ({ id }) => operator.offerings(id),
    "GET /api/agent/tools": async ({ id }) => ({ tools: await operator.tools(id) }),
    "GET /api/agent/logs": async ({ id }) => {
      const ids =
        id === undefined ? [RUNTIME_LOG, ...connectors.list().map((each) => each.id)] : [connectors.get(id).id];
      return { lines: await log.latest(ids) };
    },
  };
}
