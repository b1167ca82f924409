import type { toolReviewEndpoints } from "../../contracts/tool-review.ts";
import type { Runtime } from "../../runtime.ts";
import type { Handlers } from "../handlers.ts";

export function toolReviewRoutes({ connectors, review }: Runtime): Handlers<typeof toolReviewEndpoints> {
  return {
    "GET /api/agent/connectors/changes": async ({ id }) => ({ changes: await review.changes(connectors.get(id)) }),
    "POST /api/agent/connectors/changes/accept": async ({ id, digests }) => {
      const connector = connectors.get(id);
      await review.accept(id, digests);
      return { changes: await review.changes(connector) };
    },
  };
}
