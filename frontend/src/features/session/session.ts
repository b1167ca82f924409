import { call, codeOf, connection, TOKEN_KEY } from "@/api/client";
import { followEvents } from "@/api/live";
import { queryClient } from "@/api/queries";

const RETRY_MS = 1000;

async function tradeKey(): Promise<void> {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!key) return;
  history.replaceState(null, "", location.pathname);
  const session = await call("POST /api/session", { key }).catch(() => undefined);
  if (session) localStorage.setItem(TOKEN_KEY, session.token);
}

async function connect(): Promise<void> {
  await tradeKey();
  const token = localStorage.getItem(TOKEN_KEY);
  try {
    queryClient.setQueryData(["GET /api/agent/status", {}], await call("GET /api/agent/status", {}));
    connection.set("ready");
  } catch (error) {
    if (token !== localStorage.getItem(TOKEN_KEY)) return;
    connection.set(codeOf(error) === "unauthorized" ? "signed-out" : "offline");
  }
}

function keepTrying(): () => void {
  const timer = setInterval(connect, RETRY_MS);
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
    leave = keepTrying();
    queryClient.clear();
  });
  addEventListener("hashchange", () => location.hash.startsWith("#key=") && connect());
  addEventListener("storage", ({ key }) => key === TOKEN_KEY && connect());
  void connect();
}
