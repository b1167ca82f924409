// All that needs the MCP SDK. Reach it only by import(): most starts never load it.
export { beginAuthorization } from "./authorization.ts";
export { challengeOf } from "./challenge.ts";
export { publishesMetadata } from "./discovery.ts";
export { renewGrant } from "./renewal.ts";
export { revoke } from "./revocation.ts";
