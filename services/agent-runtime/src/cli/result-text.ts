import type { JsonObject } from "../contracts/common.ts";

interface Part {
  readonly type?: string;
  readonly text?: string;
  readonly uri?: string;
  readonly mimeType?: string;
  readonly resource?: Part;
}

function partText(part: Part | null): string {
  const { text, uri, mimeType } = part?.resource ?? part ?? {};
  return text ?? `[${[part?.type, uri ?? mimeType].filter(Boolean).join(" ")}]`;
}

export function resultText({ content, structuredContent }: JsonObject): string {
  if (Array.isArray(content) && content.length > 0) return content.map(partText).join("\n");
  return structuredContent === undefined ? "" : JSON.stringify(structuredContent, null, 2);
}
