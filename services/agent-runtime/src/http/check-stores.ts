import { EventEmitter } from "node:events";
import { AgentsService } from "../agents/agents-service.ts";
import type { Events } from "../contracts/events.ts";
import { GrantStore } from "../oauth/grant-store.ts";
import { readConnectorFile } from "../secrets/connector-store.ts";
import type { Paths } from "../storage/paths.ts";
import { Admission, newToken } from "./admission.ts";

/** Fails as a start would on a damaged store, and writes nothing. */
export async function checkStores(paths: Paths): Promise<void> {
  const unheard: Events = new EventEmitter();
  await Promise.all([
    readConnectorFile(paths),
    AgentsService.open(paths, unheard, []),
    GrantStore.open(paths, unheard),
    Admission.open(paths, newToken()),
  ]);
}
