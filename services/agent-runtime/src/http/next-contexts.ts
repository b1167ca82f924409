import { AsyncLocalStorage } from "node:async_hooks";
import type { ServerResponse } from "node:http";

const IDLE_MS = 500;

const isApiStream = ({ req, headersSent }: ServerResponse): boolean => headersSent && /^\/api\//.test(req.url ?? "");

/**
 * Next.js's async contexts slow every promise in the process once used, the gateway's too, so they are turned off
 * while it is idle; `run` turns them on again. The runtime must use none of its own.
 * Call the result with each response that Next.js is given.
 */
export function restContextsWhenIdle(): (response: ServerResponse) => void {
  const contexts = new Set<AsyncLocalStorage<unknown>>();
  const { run } = AsyncLocalStorage.prototype;
  Object.assign(AsyncLocalStorage.prototype, {
    run(this: AsyncLocalStorage<unknown>, ...args: unknown[]): unknown {
      contexts.add(this);
      return Reflect.apply(run, this, args);
    },
  });

  const open = new Set<ServerResponse>();
  const timer = setTimeout(() => {
    if (![...open].every(isApiStream)) timer.refresh();
    else for (const context of contexts) context.disable();
  }, IDLE_MS).unref();
  return (response) => {
    if (!response.closed) open.add(response.once("close", () => open.delete(response)));
    timer.refresh();
  };
}
