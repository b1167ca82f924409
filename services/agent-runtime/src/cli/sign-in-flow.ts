import type { Output } from "../contracts/api.ts";
import { asHushportError, HushportError } from "../contracts/errors.ts";
import type { LoginRequest } from "../contracts/sign-in.ts";
import type { Cli } from "./context.ts";
import { failureOf } from "./outcomes.ts";

export const SECRET_QUESTION = "Client secret (leave empty if there is none)";

/** What this command's sign-ins have asked for. Asking for the same again would only open tab after tab. */
const granted = new Set<string>();

function requestOf(authorizationUrl: string): string {
  const { origin, searchParams } = new URL(authorizationUrl);
  return [origin, ...(searchParams.get("scope") ?? "").split(" ").sort()].join(" ");
}

async function start(cli: Cli, request: LoginRequest): Promise<Output<"POST /api/agent/connectors/login">> {
  try {
    return await cli.api("POST /api/agent/connectors/login", request);
  } catch (thrown) {
    const error = asHushportError(thrown);
    if (error.code !== "client-id-required" || !cli.interactive) throw error;
    cli.note(error.message);
    const clientId = await cli.ask("Client id");
    const clientSecret = await cli.askSecret(SECRET_QUESTION);
    return cli.api("POST /api/agent/connectors/login", { ...request, clientId, clientSecret });
  }
}

/** Asks until an address is this sign-in's. It fails when the person interrupts, the input ends or `signal` aborts. */
async function takePastedAddress(cli: Cli, id: string, signal: AbortSignal): Promise<void> {
  for (;;) {
    const url = await cli.ask("If the browser ends on a page that does not load, paste its address here:", signal);
    const outcome = await cli.api("POST /api/agent/connectors/login/finish", { id, url });
    if (outcome.ok || outcome.error.code !== "invalid-input") return;
    cli.note(outcome.error.message);
  }
}

/** The whole sign-in at a terminal. Answers whether a person had to do anything. */
export async function signIn(
  cli: Cli,
  request: LoginRequest,
  options: { readonly browser: boolean },
): Promise<boolean> {
  const { id } = request;
  const link = await start(cli, { ...request, opensBrowser: options.browser });
  if ("ok" in link) return false;

  const cancel = (): Promise<unknown> => cli.api("DELETE /api/agent/connectors/login", { id }).catch(() => undefined);
  const asked = requestOf(link.authorizationUrl);
  if (granted.has(asked)) {
    if (!link.alreadyOpen) await cancel();
    const fix = `Check that this account may use it, then run \`hushport login ${id}\``;
    throw new HushportError("auth-required", `${id} still refuses the request after the sign-in. ${fix}.`);
  }

  const ended = new AbortController();
  process.once("SIGINT", cancel);
  try {
    const opening = link.alreadyOpen ? `A sign-in to ${id} is already open in a browser` : `Sign in to ${id}`;
    cli.note(`${opening} at this link. It waits up to 5 minutes.\n\n${link.authorizationUrl}\n`);
    if (options.browser && !link.alreadyOpen) await cli.openBrowser(link.authorizationUrl);
    if (!options.browser || cli.remote) {
      // A pipe that stays open would keep the command running after the sign-in.
      if (!process.stdin.isTTY) process.stdin.unref?.();
      takePastedAddress(cli, id, ended.signal).catch(() => {
        if (cli.interactive && !ended.signal.aborted) void cancel();
      });
    }
    const outcome = await cli.api("POST /api/agent/connectors/login/wait", { id });
    if (!outcome.ok) throw failureOf(outcome.error);
    granted.add(asked);
    return true;
  } finally {
    ended.abort();
    process.off("SIGINT", cancel);
  }
}
