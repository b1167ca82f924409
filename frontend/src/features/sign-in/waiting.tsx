import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call } from "@/api/client";
import { Button, Spinner } from "@/components/button";
import { CopyButton } from "@/components/copyable";
import { TextField } from "@/components/field";
import { Disclosure } from "@/components/screen";

export function Waiting({ id, link }: { id: string; link?: string }): ReactNode {
  const [address, setAddress] = useState("");
  const finish = useMutation({
    mutationFn: () => call("POST /api/agent/connectors/login/finish", { id, url: address.trim() }),
  });
  const refusal = finish.data?.ok === false ? finish.data.error : finish.error;
  return (
    <>
      <div role="status" className="flex min-h-12 items-center gap-2.5 rounded-lg border bg-sunken pr-2 pl-3">
        <Spinner />
        <span className="flex-1">{link ? "Finish in your browser." : "Asking the server…"}</span>
        {link && (
          <>
            <a className="link" href={link} target="_blank" rel="noreferrer">
              Open the sign-in page
            </a>
            <CopyButton label="link" text={link} />
          </>
        )}
      </div>
      {link && (
        <Disclosure title="The browser ended on a page that does not load?">
          <TextField
            code
            rows={2}
            label="Address of that page"
            value={address}
            onChange={setAddress}
            error={refusal?.message}
          />
          <Button disabled={!address.trim()} busy={finish.isPending} onClick={() => finish.mutate()}>
            Finish
          </Button>
        </Disclosure>
      )}
    </>
  );
}
