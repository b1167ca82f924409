import type { AgentView } from "@hushport/agent-runtime/contracts/agent";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ApiError, call } from "@/api/client";
import { Button } from "@/components/button";
import { Copyable } from "@/components/copyable";
import { closeDialog, Modal, showDialog } from "@/components/dialog";
import { TextField } from "@/components/field";
import { ErrorNotice, Notice } from "@/components/notice";
import { Disclosure } from "@/components/screen";
import { json } from "@/lib/format";
import { useKeptState } from "@/lib/kept-state";
import { AccessFields, accessOf, allowOf } from "./access-fields";
import { changeAgent } from "./agent-data";

const errorAt = (field: string, error: unknown): string | undefined =>
  error instanceof ApiError && error.field?.split(".")[0] === field
    ? error.message.replace(`${error.field}: `, "")
    : undefined;

export function AccessDialog({ agent: { name, allow } }: { agent: AgentView }): ReactNode {
  const [access, setAccess] = useKeptState("agent.access", accessOf(allow));
  const save = useMutation({
    mutationFn: () => changeAgent({ name, allow: allowOf(access) ?? null }),
    onSuccess: closeDialog,
  });
  const patternError = errorAt("allow", save.error);
  return (
    <Modal
      title={`What ${name} may use`}
      description="A change takes effect at once, on open sessions too."
      notice={!patternError && <ErrorNotice error={save.error} />}
      onSubmit={save.mutate}
      actions={
        <Button type="submit" look="primary" busy={save.isPending}>
          Save
        </Button>
      }
    >
      <AccessFields access={access} error={patternError} onChange={setAccess} />
    </Modal>
  );
}

function TokenDialog({ name, token, url }: { name: string; token: string; url: string }): ReactNode {
  const config = { mcpServers: { hushport: { type: "http", url, headers: { Authorization: `Bearer ${token}` } } } };
  return (
    <Modal wide title={`The token for ${name}`} closeLabel="Done">
      <Notice tone="warn">Copy it now. Hushport keeps only its hash, and cannot show it again.</Notice>
      {Object.entries({ Endpoint: url, Token: token }).map(([label, text]) => (
        <section key={label} aria-label={label} className="space-y-1.5">
          <h3 className="font-medium">{label}</h3>
          <Copyable label={label.toLowerCase()} text={text} />
        </section>
      ))}
      <Disclosure title="As a config snippet">
        <Copyable label="snippet" text={json(config)} />
      </Disclosure>
    </Modal>
  );
}

export function NewTokenDialog(): ReactNode {
  const [name, setName] = useKeptState("token.name", "");
  const [access, setAccess] = useKeptState("token.access", accessOf());
  const create = useMutation({
    mutationFn: () => call("POST /api/agent/agents", { name: name.trim(), allow: allowOf(access) }),
    onSuccess: (made) => showDialog(<TokenDialog {...made} />),
  });
  const nameError = errorAt("name", create.error);
  const patternError = errorAt("allow", create.error);
  return (
    <Modal
      title="New token"
      description="For a script, or any client that speaks MCP over HTTP."
      notice={!nameError && !patternError && <ErrorNotice error={create.error} />}
      onSubmit={create.mutate}
      actions={
        <Button type="submit" look="primary" busy={create.isPending}>
          Create
        </Button>
      }
    >
      <TextField first code label="Name" placeholder="my-script" value={name} onChange={setName} error={nameError} />
      <AccessFields access={access} error={patternError} onChange={setAccess} />
    </Modal>
  );
}
