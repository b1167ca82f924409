import type { ConnectorView } from "@hushport/agent-runtime/connector-contract";
import type { LoginRequest } from "@hushport/agent-runtime/contracts/sign-in";
import { type ReactNode, useEffect, useState } from "react";
import { ApiError, call, codeOf } from "@/api/client";
import { Button } from "@/components/button";
import { closeDialog, Modal, showDialog } from "@/components/dialog";
import { ErrorNotice } from "@/components/notice";
import { toast, toastFailure } from "@/components/toast";
import { useKeptState } from "@/lib/kept-state";
import { type Client, ClientDialog } from "./client-dialog";
import { Waiting } from "./waiting";

async function signIn(request: LoginRequest, signal: AbortSignal, onLink: (link: string) => void): Promise<void> {
  const started = await call("POST /api/agent/connectors/login", { ...request, opensBrowser: true }, signal);
  if (!("authorizationUrl" in started)) return;
  const link = started.authorizationUrl;
  if (!/^https?:\/\//i.test(link)) throw new Error("The server's sign-in link is not a web address.");
  onLink(link);
  if (!started.alreadyOpen) window.open(link, "_blank", "noreferrer");
  const outcome = await call("POST /api/agent/connectors/login/wait", { id: request.id }, signal);
  if (!outcome.ok) throw new ApiError(outcome.error);
}

function SignIn({ connector, client }: { connector: ConnectorView; client?: Client }): ReactNode {
  const { id, name } = connector;
  const [link, setLink] = useKeptState<string | undefined>("signIn.link", undefined);
  const [failure, setFailure] = useKeptState<Error | undefined>("signIn.error", undefined);
  const [interruption] = useState(link ? new Error("Hushport stopped during the sign-in.") : undefined);
  const error = interruption ?? failure;

  useEffect(() => {
    if (error) return;
    const left = new AbortController();
    signIn({ id, ...client }, left.signal, setLink).then(
      () => {
        closeDialog();
        toast("good", `Signed in to ${name}`);
        call("POST /api/agent/connectors/test", { id }).catch(toastFailure);
      },
      (cause: Error) => left.signal.aborted || setFailure(cause),
    );
    return () => left.abort();
  }, [id, name, client, error, setLink, setFailure]);

  const title = `Sign in to ${name}`;
  if (client ? error : codeOf(error) === "client-id-required") {
    return (
      <ClientDialog
        title={title}
        tried={client}
        failure={client && error}
        onSubmit={(named) => showDialog(<SignIn connector={connector} client={named} />)}
      />
    );
  }
  const cancel = (): void => {
    closeDialog();
    if (link && !error) call("DELETE /api/agent/connectors/login", { id }).catch(toastFailure);
  };
  const retry = (
    <Button look="primary" onClick={() => openSignIn(connector)}>
      Try again
    </Button>
  );
  return (
    <Modal title={title} description="You sign in once, for every agent." onClose={cancel} actions={error && retry}>
      {error ? <ErrorNotice error={error} /> : <Waiting id={id} link={link} />}
    </Modal>
  );
}

export const openSignIn = (connector: ConnectorView): void => showDialog(<SignIn connector={connector} />);
