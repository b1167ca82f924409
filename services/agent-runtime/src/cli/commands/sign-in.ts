import { HushportError } from "../../contracts/errors.ts";
import type { Cli, Register } from "../context.ts";
import { SECRET_QUESTION, signIn } from "../sign-in-flow.ts";

interface LoginOptions {
  readonly clientId?: string;
  readonly clientSecret?: boolean;
  readonly clientMetadataUrl?: string;
  readonly browser: boolean;
}

async function login(cli: Cli, id: string, options: LoginOptions): Promise<void> {
  const { clientId, clientMetadataUrl, browser } = options;
  if (options.clientSecret && !clientId) throw new HushportError("usage", "--client-secret needs --client-id.");
  const asksSecret = clientId && (options.clientSecret || cli.interactive);
  const clientSecret = asksSecret ? await cli.askSecret(SECRET_QUESTION) : undefined;
  const signedIn = await signIn(cli, { id, clientId, clientSecret, clientMetadataUrl }, { browser });
  cli.print({ ok: true }, () => (signedIn ? `Signed in to ${id}.` : `${id} is ready, and needs no sign-in now.`));
}

async function logout(cli: Cli, id: string): Promise<void> {
  const answer = await cli.api("POST /api/agent/connectors/logout", { id });
  const detail = answer.revoked ? "Its issuer has revoked the grant." : "No grant was revoked at its issuer.";
  cli.print(answer, () => `Signed out of ${id}. ${detail}`);
}

export const registerSignIn: Register = (program, cli) => {
  program
    .command("login")
    .description("Sign in to a connector with OAuth, once for every agent")
    .argument("<id>", "the connector")
    .option("--client-id <id>", "a client that you registered with the issuer")
    .option("--client-secret", "read that client's secret from a hidden prompt or stdin")
    .option("--client-metadata-url <url>", "a client ID metadata document, for issuers that take one")
    .option("--no-browser", "only print the link, and take the final address by paste")
    .action((id: string, options: LoginOptions) => login(cli, id, options));
  program
    .command("logout")
    .description("Revoke and delete a connector's grant")
    .argument("<id>", "the connector")
    .action((id: string) => logout(cli, id));
};
