const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

const fieldNames = words(`
  _meta action annotations arguments audience blob capabilities code completion content contents data description
  destructiveHint hasMore icons idempotentHint inputRequests inputSchema instructions isError items level logger
  maxTokens message messages method mimeType mode name openWorldHint outputSchema params priority progress prompts
  properties protocolVersion readOnlyHint requestedSchema required resource resources resourceTemplates resultType role
  serverInfo status structuredContent systemPrompt text title tools total type uri uriTemplate url values version
`);

const fixedValues = words(`
  text image audio resource resource_link tool_use tool_result object array string number integer boolean null
  complete input_required task user assistant form url debug info notice warning error critical alert emergency
  elicitation/create sampling/createMessage roots/list working completed failed cancelled public private
`);

const mediaTypes = words("image audio blob");

const handles = words(`
  progressToken requestId requestState nextCursor taskId elicitationId io.modelcontextprotocol/subscriptionId
  protocolVersion
`);

export const isFieldName = (key: string): boolean => fieldNames.has(key);

/** Media bytes and the protocol's own words, anywhere; and what must come back unchanged, at the top of a message. */
export function isProtocolValue(key: string, owner: Record<string, unknown>, message: unknown): boolean {
  switch (key) {
    case "data":
      return typeof owner.mimeType === "string" && mediaTypes.has(owner.type as string);
    case "blob":
      return typeof owner.uri === "string";
    case "type":
    case "resultType":
    case "role":
    case "mode":
    case "level":
    case "method":
    case "status":
    case "cacheScope":
      return fixedValues.has(owner[key] as string);
    default:
      if (owner !== message && owner !== (message as { _meta?: unknown })._meta) return false;
      return typeof owner[key] === "number" || handles.has(key);
  }
}
