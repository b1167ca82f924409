import { asHushportError, httpStatusOf } from "../contracts/errors.ts";

const BUFFER_BYTES = 4 * 2 ** 20;

export const answerHeaders = {
  "content-type": "application/json",
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
};

export const jsonResponse = (body: unknown, status = 200): Response =>
  new Response(JSON.stringify(body), { status, headers: answerHeaders });

export function errorResponse(thrown: unknown): Response {
  const error = asHushportError(thrown);
  return jsonResponse({ error }, httpStatusOf[error.code]);
}

type Producer = (exchange: { readonly signal: AbortSignal; emit(line: unknown): void }) => Promise<unknown>;

/** A failure before the first line is an ordinary error answer. A reader that falls far behind is cut off. */
export function streamResponse(produce: Producer, callerGone: AbortSignal): Promise<Response> {
  return new Promise((resolve, reject) => {
    const ended = new AbortController();
    const end = (): void => ended.abort();
    callerGone.addEventListener("abort", end, { once: true });
    if (callerGone.aborted) end();
    let lines: ReadableStreamDefaultController<Uint8Array>;
    const body = new ReadableStream<Uint8Array>(
      {
        start(controller) {
          lines = controller;
        },
        cancel: end,
      },
      { highWaterMark: BUFFER_BYTES, size: (chunk) => chunk.byteLength },
    );
    const response = new Response(body, { headers: { ...answerHeaders, "content-type": "application/x-ndjson" } });
    const emit = (line: unknown): void => {
      if ((lines.desiredSize ?? 0) < 0) end();
      if (!ended.signal.aborted) lines.enqueue(Buffer.from(`${JSON.stringify(line)}\n`));
      resolve(response);
    };
    produce({ signal: ended.signal, emit })
      .then(() => resolve(response), reject)
      .then(() => {
        end();
        lines.close();
      })
      .catch(() => undefined);
  });
}
