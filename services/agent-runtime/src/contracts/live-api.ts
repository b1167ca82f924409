type ApiHandler = (request: Request) => Promise<Response>;

// Next.js bundles its own copy of this module, so the two copies meet on a registered symbol.
const slot = Symbol.for("hushport.api");
const shared: typeof globalThis & { [slot]?: ApiHandler } = globalThis;

export function publishApi(handler: ApiHandler): void {
  shared[slot] = handler;
}

export async function forwardToRuntime(request: Request): Promise<Response> {
  const error = { code: "runtime-unavailable", message: "The runtime is not running. Run `hushport open`." };
  return shared[slot]?.(request) ?? Response.json({ error }, { status: 503 });
}
