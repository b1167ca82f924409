import type { ConnectorView, connectorEndpoints } from "../../connector-contract.ts";
import type { Runtime } from "../../runtime.ts";
import { viewOf } from "../../secrets/connector-view.ts";
import type { Handlers } from "../handlers.ts";

export function connectorViews({ connectors, upstreams, oauth, review }: Runtime): ConnectorView[] {
  return connectors.list().map((connector) =>
    viewOf(connector, {
      ...oauth.describe(connector),
      status: upstreams.status(connector),
      toolCount: upstreams.toolCount(connector),
      changedTools: review.changedCount(connector),
      shadowsUserConnector: connectors.shadowsUserConnector(connector.id),
    }),
  );
}

export function connectorRoutes(runtime: Runtime): Handlers<typeof connectorEndpoints> {
  const list = (): { connectors: ConnectorView[] } => ({ connectors: connectorViews(runtime) });
  return {
    "GET /api/agent/connectors": list,
    "POST /api/agent/connectors": async (input) => {
      await runtime.connectors.save(input);
      return list();
    },
    "DELETE /api/agent/connectors": async ({ id }) => {
      await runtime.connectors.remove(id);
      await Promise.all([runtime.oauth.forget(id), runtime.review.forget(id)]);
      return list();
    },
  };
}
