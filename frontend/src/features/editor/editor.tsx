import type { ConnectorInput, ConnectorView } from "@hushport/agent-runtime/connector-contract";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { ApiError, codeOf } from "@/api/client";
import { Button } from "@/components/button";
import { closeDialog, Modal, showDialog } from "@/components/dialog";
import { ErrorNotice, Notice } from "@/components/notice";
import { useKeptState } from "@/lib/kept-state";
import { navigate } from "@/lib/route";
import { latestView, saveConnector, testConnector } from "../connectors/connector-data";
import { ConnectorFields } from "./connector-fields";
import { type Draft, draftOf, type Errors, errorsOf, hasMoved, inputOf, withRowsOpened } from "./draft";
import { ManagedNotice } from "./managed-notice";
import { QuickFill } from "./quick-fill";

function placed(error: unknown, draft: Draft): Errors {
  if (!(error instanceof ApiError) || !error.field || error.code !== "invalid-input") return {};
  const [field = ""] = error.field.split(".");
  if (!(field in draft)) return {};
  const isRow = field === "env" || field === "headers";
  return { [isRow ? error.field : field]: error.message.replace(`${error.field}: `, "") };
}

function withRefusedKeyOpened(edited: ConnectorView): Draft {
  const { headers, env } = edited.scrubbedKeys;
  const location = headers.length > 0 ? "headers" : "env";
  const [suspect] = headers.length > 0 ? headers : env;
  return withRowsOpened(draftOf(edited), (place, key) => place === location && key === suspect);
}

function Editor({ edited, replacesKey }: { edited?: ConnectorView; replacesKey?: boolean }): ReactNode {
  const [draft, setDraft] = useKeptState(
    "editor.draft",
    edited && replacesKey ? withRefusedKeyOpened(edited) : draftOf(edited),
  );
  const [errors, setErrors] = useState<Errors>({});
  const save = useMutation({
    mutationFn: saveConnector,
    onError: (error) => setErrors(placed(error, draft)),
    onSuccess: (_, { id, enabled }: ConnectorInput) => {
      closeDialog();
      if (!edited) navigate("connectors");
      if (enabled !== false) void testConnector(id);
    },
  });

  useEffect(() => {
    if (Object.keys(errors).length === 0) return;
    document.querySelector("[role=dialog] p[role=alert]")?.scrollIntoView({ block: "nearest" });
    document.querySelector<HTMLElement>("[role=dialog] [aria-invalid=true]")?.focus();
  }, [errors]);

  const change = (fields: Partial<Draft>): void => {
    setDraft((current) => ({ ...current, ...fields }));
    setErrors({});
    if (save.isError) save.reset();
  };
  const submit = (revision: number | undefined): void => {
    if (save.isPending) return;
    const checked = hasMoved(draft) ? withRowsOpened(draft, () => true) : draft;
    const found = errorsOf(checked);
    setDraft(checked);
    setErrors(found);
    if (Object.keys(found).length === 0) save.mutate({ ...inputOf(draft), revision });
  };
  const newer = edited && codeOf(save.error) === "conflict" ? latestView(edited.id) : undefined;

  function notice(): ReactNode {
    if (codeOf(save.error) === "exists") {
      const replace = (
        <Button small look="danger" onClick={() => submit(undefined)}>
          Replace it
        </Button>
      );
      return (
        <Notice tone="bad" action={replace}>
          A connector with the id {draft.id} exists. If you replace it, its stored values cannot be got back.
        </Notice>
      );
    }
    const reload = newer && (
      <Button small onClick={() => openEditor(newer)}>
        Load the newer one
      </Button>
    );
    return Object.keys(placed(save.error, draft)).length === 0 && <ErrorNotice error={save.error} action={reload} />;
  }

  return (
    <Modal
      wide
      title={edited ? `Edit ${edited.name}` : "New connector"}
      notice={notice()}
      onSubmit={() => submit(edited?.revision ?? 0)}
      actions={
        <Button type="submit" look="primary" busy={save.isPending}>
          Save
        </Button>
      }
    >
      {replacesKey && <ErrorNotice error={{ message: edited?.status.message ?? "The server refused the key." }} />}
      {!edited && <QuickFill onFill={(input) => change(draftOf(input))} />}
      <ConnectorFields draft={draft} edited={edited} errors={errors} onChange={change} />
    </Modal>
  );
}

export const openKeyReplacement = (connector: ConnectorView): void =>
  showDialog(<Editor replacesKey edited={connector} />);

export function openEditor(connector?: ConnectorView): void {
  showDialog(
    connector?.managed ? (
      <Modal title={connector.name} closeLabel="Done">
        <ManagedNotice connector={connector} />
      </Modal>
    ) : (
      <Editor edited={connector} />
    ),
  );
}
