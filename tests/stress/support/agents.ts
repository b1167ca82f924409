import { answering, legacyClient, modernClient, overBridge, overHttp } from "../../regression/support/clients.ts";

const willing = (client) =>
  answering(client({ elicitation: {} }), { "elicitation/create": () => ({ action: "decline" }) });

/** Each way in which an agent of the official SDKs can arrive. */
export const arrivals = {
  "older, HTTP": (rig) => overHttp(`${rig.url}/mcp`, rig.token, legacyClient()),
  "newer, HTTP": (rig) => overHttp(`${rig.url}/mcp`, rig.token, willing(modernClient)),
  "older, bridge": (rig) => overBridge(rig, ["--agent", "tester"], willing(legacyClient)),
  "newer, bridge": (rig) => overBridge(rig, ["--agent", "tester"], modernClient()),
};
