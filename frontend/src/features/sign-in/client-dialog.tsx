import { FIXED_REDIRECT_URI, type LoginRequest } from "@hushport/agent-runtime/contracts/sign-in";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/button";
import { Copyable } from "@/components/copyable";
import { Modal } from "@/components/dialog";
import { TextField } from "@/components/field";
import { ErrorNotice } from "@/components/notice";
import { Disclosure } from "@/components/screen";
import { useKeptState } from "@/lib/kept-state";

export type Client = Omit<LoginRequest, "id">;

interface ClientDialogProps {
  title: string;
  tried?: Client;
  failure?: Error;
  onSubmit: (client: Client) => void;
}

export function ClientDialog({ title, tried, failure, onSubmit }: ClientDialogProps): ReactNode {
  const [clientId, setClientId] = useKeptState("client.id", tried?.clientId ?? "");
  const [clientSecret, setClientSecret] = useKeptState("client.secret", tried?.clientSecret ?? "");
  const [clientMetadataUrl, setClientMetadataUrl] = useKeptState("client.metadataUrl", tried?.clientMetadataUrl ?? "");
  const [error, setError] = useState<string>();
  const submit = (): void => {
    const given = Object.entries({ clientId, clientSecret, clientMetadataUrl }).filter(([, value]) => value.trim());
    if (!clientId.trim() && !clientMetadataUrl.trim()) setError("Enter the client id that the service gave you.");
    else onSubmit(Object.fromEntries(given.map(([key, value]) => [key, value.trim()])));
  };
  return (
    <Modal
      title={title}
      description="This service does not register apps by itself. Create an OAuth app there, with this redirect URI."
      notice={<ErrorNotice error={failure} />}
      onSubmit={submit}
      actions={
        <Button type="submit" look="primary">
          Continue
        </Button>
      }
    >
      <Copyable label="redirect URI" text={FIXED_REDIRECT_URI} />
      <TextField first code label="Client id" value={clientId} onChange={setClientId} error={error} />
      <TextField secret label="Client secret" note="Optional" value={clientSecret} onChange={setClientSecret} />
      <Disclosure
        title="Use a client ID metadata document instead"
        open={Boolean(tried?.clientMetadataUrl) || undefined}
      >
        <TextField code label="Document URL" value={clientMetadataUrl} onChange={setClientMetadataUrl} />
      </Disclosure>
    </Modal>
  );
}
