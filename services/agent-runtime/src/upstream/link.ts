import { HushportError } from "../contracts/errors.ts";
import type { Message, RequestId } from "../protocol/json-rpc.ts";

export interface LinkEvents {
  message(message: Message): void;
  /** That request will get no answer; with no id, none of the open ones will. */
  failed(id: RequestId | null | undefined, error: Error): void;
  closed(error: HushportError): void;
}

/** Carries messages to one server. Failures arrive as events. */
export interface Link {
  send(message: Message, headers?: Record<string, string>): Promise<void> | undefined;
  /** Sends now what would have waited to share a write with others. */
  flush?(): void;
  /** Lets go of a request. True when that alone tells a modern server that it is cancelled. */
  release(id: RequestId, isAnswered: boolean): boolean;
  useRevision(revision: string): void;
  close(): Promise<void>;
}

/** An HTTP answer that was not an MCP one. The request has not run. */
export class Refused extends HushportError {
  constructor(id: string, status: number) {
    super("not-mcp", `The URL of ${id} is not an MCP endpoint (HTTP ${status}). Check its path, often /mcp or /sse.`);
  }
}

/** The server no longer knows the session. The request has not run, so it may be sent again. */
export class SessionExpired extends HushportError {
  constructor(id: string) {
    super("server-error", `The server of ${id} keeps losing its session. Try again, or check the server.`);
  }
}
