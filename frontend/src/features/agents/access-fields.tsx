import type { ReactNode } from "react";
import { Segments, Tick } from "@/components/choice";
import { TextField } from "@/components/field";
import { Notice } from "@/components/notice";
import { withMember, wordsOf } from "@/lib/lists";
import { useConnectors } from "../connectors/connector-data";

export interface Access {
  readonly limited: boolean;
  readonly patterns: string;
}

export const accessOf = (allow?: readonly string[]): Access => ({
  limited: allow !== undefined,
  patterns: allow?.join("\n") ?? "",
});

export const allowOf = ({ limited, patterns }: Access): string[] | undefined =>
  limited ? wordsOf(patterns) : undefined;

export function AccessFields(props: { access: Access; error?: string; onChange: (access: Access) => void }): ReactNode {
  const { access, onChange } = props;
  const connectors = useConnectors().data?.connectors ?? [];
  const patterns = wordsOf(access.patterns);
  return (
    <>
      <Segments
        label="May use"
        value={access.limited ? "some" : "all"}
        onChange={(choice) => onChange({ ...access, limited: choice === "some" })}
        options={[
          ["all", "Everything"],
          ["some", "Only what I choose"],
        ]}
      />
      {access.limited && (
        <>
          <div className="card grid max-h-44 grid-cols-2 gap-2 overflow-y-auto p-3 empty:hidden">
            {connectors.map(({ id, name }) => (
              <Tick
                key={id}
                label={name}
                checked={patterns.includes(id)}
                onChange={(ticked) => onChange(accessOf(withMember(patterns, id, ticked)))}
              />
            ))}
          </div>
          <TextField
            code
            rows={2}
            label="Patterns"
            hint="One a line: `github` for a connector, `github.get_*` for some of its tools."
            value={access.patterns}
            error={props.error}
            onChange={(text) => onChange({ ...access, patterns: text })}
          />
          {patterns.length === 0 && <Notice tone="warn">With nothing chosen, this agent may use nothing.</Notice>}
        </>
      )}
    </>
  );
}
