import { randomUUID } from "node:crypto";
import { ownerKeyOf } from "../../gateway/gateway.ts";
import type { Message } from "../../protocol/json-rpc.ts";
import type { Runtime } from "../../runtime.ts";
import { Conversation } from "./conversation.ts";
import type { HttpReply } from "./http-reply.ts";
import type { Visitor } from "./http-sessions.ts";

/** The HTTP+SSE transport of revision 2024-11-05: a session lasts as long as its stream. */
export class SseSessions {
  readonly #open = new Map<string, { readonly identity: string; readonly conversation: Conversation }>();

  constructor(private readonly runtime: Runtime) {}

  /** Gives the function to call when the stream has closed. */
  open({ agent, scope, endpoint }: Visitor, stream: HttpReply): () => void {
    const id = randomUUID();
    const send = (message: Message): void => stream.send(message);
    const channel = {
      send,
      sendBatch: (messages: readonly Message[]) => messages.forEach(send),
      close: () => stream.finish(),
    };
    const conversation = new Conversation(
      this.runtime,
      { agent, scope, owner: { key: ownerKeyOf(agent.name) } },
      channel,
    );
    this.#open.set(id, { identity: agent.identity, conversation });
    stream.write(`event: endpoint\ndata: ${endpoint}${endpoint.includes("?") ? "&" : "?"}session=${id}\n\n`);
    return () => {
      this.#open.delete(id);
      conversation.end();
    };
  }

  find({ agent }: Visitor, id: string): Conversation | undefined {
    const found = this.#open.get(id);
    return found?.identity === agent.identity ? found.conversation : undefined;
  }
}
