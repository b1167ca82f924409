import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { publishApi } from "@hushport/agent-runtime/contracts/live-api";
import { createApi } from "@hushport/agent-runtime/http/api";
import { openRuntime } from "@hushport/agent-runtime/runtime";

const url = "http://127.0.0.1:4874";
const adminToken = "made-up-admin-token";

/** A runtime in this process and a temporary home, behind the Next.js route files. Nothing listens on `url`. */
export async function openApi(env = {}, managed?: Parameters<typeof openRuntime>[1]) {
  const userHome = realpathSync(mkdtempSync(join(tmpdir(), "hushport-")));
  const home = join(userHome, "hushport");
  const runtime = await openRuntime({ PATH: process.env.PATH, HOME: userHome, HUSHPORT_HOME: home, ...env }, managed);
  const handle = await createApi(runtime, { url, adminToken });
  publishApi(handle);

  /** `path` follows /api/agent/ unless it starts with a slash. */
  function request(method: string, path: string, body?: unknown, headers = {}) {
    return new Request(new URL(path, `${url}/api/agent/`), {
      method,
      headers: { authorization: `Bearer ${adminToken}`, ...headers },
      body: body === undefined || typeof body === "string" ? body : JSON.stringify(body),
    });
  }

  async function send(...args: Parameters<typeof request>) {
    const response = await handle(request(...args));
    const text = await response.text();
    return { status: response.status, headers: response.headers, text, body: JSON.parse(text) };
  }

  async function close() {
    await runtime.close();
    rmSync(userHome, { recursive: true, force: true });
  }

  return { runtime, userHome, home, url, adminToken, handle, request, send, [Symbol.asyncDispose]: close };
}
