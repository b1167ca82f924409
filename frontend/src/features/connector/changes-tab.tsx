import type { ToolChange } from "@hushport/agent-runtime/contracts/tool-review";
import { useMutation } from "@tanstack/react-query";
import { Check, ShieldCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "@/api/client";
import { remember, useApi } from "@/api/queries";
import { Button } from "@/components/button";
import { Diff } from "@/components/diff";
import { Badge } from "@/components/notice";
import { Reading, Section } from "@/components/screen";
import { Empty, Loaded } from "@/components/states";
import { toastFailure } from "@/components/toast";
import { count } from "@/lib/format";
import type { OfConnector } from "../connectors/connector-actions";

const CHANGES = "GET /api/agent/connectors/changes";
const PAGE = 50;

function Changes({ id, changes }: { id: string; changes: readonly ToolChange[] }): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const accept = useMutation({
    mutationFn: (digests: string[]) => call("POST /api/agent/connectors/changes/accept", { id, digests }),
    onSuccess: (remaining) => remember(CHANGES, { id }, remaining),
    onError: toastFailure,
  });
  return (
    <Reading>
      <Section
        title={`${count(changes.length, "tool")} to review`}
        text="A model follows what a tool says about itself. Read each change before you accept it."
        action={
          <Button busy={accept.isPending} onClick={() => accept.mutate(changes.map(({ digest }) => digest))}>
            Accept all
          </Button>
        }
      >
        {changes.slice(0, shown).map(({ tool, kind, held, diff, digest }) => (
          <div key={digest} className="card">
            <div className="flex items-center gap-2 border-b py-2 pr-2 pl-3">
              <h3 className="truncate font-medium">{tool}</h3>
              <Badge tone={kind === "new" ? "accent" : "warn"}>{kind === "new" ? "New" : "Changed"}</Badge>
              {held && <Badge>Held back from agents</Badge>}
              <span className="flex-1" />
              <Button small icon={Check} aria-label={`Accept ${tool}`} onClick={() => accept.mutate([digest])}>
                Accept
              </Button>
            </div>
            <Diff lines={diff} />
          </div>
        ))}
        {changes.length > shown && <Button onClick={() => setShown(shown + PAGE)}>Show more</Button>}
      </Section>
    </Reading>
  );
}

export function ChangesTab({ connector: { id } }: OfConnector): ReactNode {
  return (
    <Loaded query={useApi(CHANGES, { id })} what="the changes">
      {({ changes }) =>
        changes.length > 0 ? (
          <Changes id={id} changes={changes} />
        ) : (
          <Empty
            icon={ShieldCheck}
            title="Nothing to review"
            text="When the server changes a tool's description or schema, the difference shows here."
          />
        )
      }
    </Loaded>
  );
}
