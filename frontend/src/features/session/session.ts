import * as Schema from "effect/Schema";
import { call, codeOf, connection, TOKEN_KEY } from "@/api/client";
import { followEvents } from "@/api/live";
import { queryClient } from "@/api/queries";
import { closeDialog } from "@/components/dialog";

const RETRY_MS = 1000;
const isHealthy = Schema.is(Schema.Struct({ ok: Schema.Literal(true), version: Schema.String }));

async function tradeKey(): Promise<void> {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!key) return;
  history.replaceState(null, "", location.pathname);
  const session = await call("POST /api/session", { key }).catch(() => undefined);
  if (session) localStorage.setItem(TOKEN_KEY, session.token);
}

async function connect(): Promise<void> {
  await tradeKey();
  if (!localStorage.getItem(TOKEN_KEY)) return connection.set("signed-out");
  try {
    queryClient.setQueryData(["GET /api/agent/status", {}], await call("GET /api/agent/status", {}));
    connection.set("ready");
  } catch (error) {
    connection.set(codeOf(error) === "unauthorized" ? "signed-out" : "offline");
  }
}

function awaitRuntime(): () => void {
  const timer = setInterval(async () => {
    const signal = AbortSignal.timeout(10 * RETRY_MS);
    const health: unknown = await fetch("/api/desktop-health", { signal })
      .then((response) => response.json())
      .catch(() => undefined);
    if (isHealthy(health) && connection.get() === "offline") await connect();
  }, RETRY_MS);
  return () => clearInterval(timer);
}

export function startSession(): void {
  let state = connection.get();
  let leave: (() => void) | undefined;
  connection.subscribe(() => {
    if (state === connection.get()) return;
    state = connection.get();
    leave?.();
    if (state === "ready") {
      leave = followEvents();
      return;
    }
    leave = state === "offline" ? awaitRuntime() : undefined;
    closeDialog();
    queryClient.clear();
  });
  addEventListener("hashchange", () => location.hash.startsWith("#key=") && connect());
  addEventListener("storage", ({ key }) => key === TOKEN_KEY && connect());
  void connect();
}
