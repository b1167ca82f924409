import type { ConnectorInput } from "@hushport/agent-runtime/connector-contract";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { Button } from "@/components/button";
import { showDialog } from "@/components/dialog";
import { TextField } from "@/components/field";
import { Notice } from "@/components/notice";
import { useKeptState } from "@/lib/kept-state";
import { ImportDialog } from "../first-run/import-dialog";

export function QuickFill({ onFill }: { onFill: (input: ConnectorInput) => void }): ReactNode {
  const [text, setText] = useKeptState("editor.quickFill", "");
  const filledFrom = useRef(text);
  const [found, setFound] = useState<{ servers: number; problem?: string }>({ servers: 0 });
  const fill = useEffectEvent(onFill);

  useEffect(() => {
    if (!text.trim()) {
      filledFrom.current = text;
      return setFound({ servers: 0 });
    }
    let isCurrent = true;
    void import("@hushport/agent-runtime/moving/drafts").then(({ draftsFromText }) => {
      if (!isCurrent) return;
      const { drafts, problems } = draftsFromText(text);
      setFound({ servers: drafts.length, problem: problems[0] });
      if (drafts[0] && drafts.length === 1 && text !== filledFrom.current) fill(drafts[0]);
      filledFrom.current = text;
    });
    return () => {
      isCurrent = false;
    };
  }, [text]);

  return (
    <div className="space-y-3 border-b pb-4">
      <TextField
        first
        code
        rows={2}
        label="Quick fill"
        note="Paste a URL, a command line or a config snippet."
        placeholder={"https://mcp.example.com/mcp\nnpx -y @modelcontextprotocol/server-memory"}
        value={text}
        onChange={setText}
        error={found.problem}
      />
      {found.servers > 1 && (
        <Notice
          tone="accent"
          action={
            <Button small onClick={() => showDialog(<ImportDialog text={text} />)}>
              Preview the import
            </Button>
          }
        >
          This config holds {found.servers} servers.
        </Notice>
      )}
    </div>
  );
}
