import { setImmediate } from "node:timers/promises";
import { createParser } from "eventsource-parser";

const BUSY_CHUNK_BYTES = 16 * 1024;

/** It tells the SDK that a stream needs no resuming. No request has the id 0. */
const STAND_IN_ANSWER = '{"jsonrpc":"2.0","id":0,"result":{}}';

/** Takes one message's JSON, and says whether it was an answer. */
export type Deliver = (json: string) => boolean;

/**
 * Delivers a stream's messages, which the SDK would parse with no bound on depth and with long integers rounded.
 * It yields, as an event stream, only what the SDK needs: the endpoint to post to, and where and when to resume.
 */
export async function* takeMessages(
  chunks: AsyncIterable<Buffer>,
  deliver: Deliver,
  isResumable: boolean,
): AsyncGenerator<Buffer> {
  const decoder = new TextDecoder();
  let rest = "";
  const parser = createParser({
    onRetry(ms): void {
      rest += `retry: ${ms}\n\n`;
    },
    onEvent({ id, event = "message", data }): void {
      if (event === "endpoint") rest += `event: endpoint\ndata: ${data.split("\n", 1)[0]}\n\n`;
      const isAnswer = event === "message" && data !== "" && deliver(data);
      isResumable ||= Boolean(id);
      if (id) rest += `id: ${id}\nevent: position\ndata:\n\n`;
      if (isAnswer && isResumable) rest += `data: ${STAND_IN_ANSWER}\n\n`;
    },
  });
  for await (const chunk of chunks) {
    parser.feed(decoder.decode(chunk, { stream: true }));
    if (rest) yield Buffer.from(rest);
    rest = "";
    // A flood of events would otherwise be read in one turn of the event loop, while other calls wait.
    if (chunk.length > BUSY_CHUNK_BYTES) await setImmediate();
  }
}
