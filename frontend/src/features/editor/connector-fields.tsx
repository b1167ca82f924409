import type { ConnectorView, Location } from "@hushport/agent-runtime/connector-contract";
import type { ReactNode } from "react";
import { Segments, Tick } from "@/components/choice";
import { TextField, type TextProps } from "@/components/field";
import { Disclosure } from "@/components/screen";
import { awaitsValue, type Draft, type Errors } from "./draft";
import { ValueRows } from "./value-rows";

type TextKey = { [Key in keyof Draft]: string extends Draft[Key] ? Key : never }[keyof Draft];

interface FieldsProps {
  draft: Draft;
  edited?: ConnectorView;
  errors: Errors;
  onChange: (change: Partial<Draft>) => void;
}

export function ConnectorFields({ draft, edited, errors, onChange }: FieldsProps): ReactNode {
  const isLocal = draft.transport === "stdio";
  const text = (key: TextKey): Pick<TextProps, "value" | "error" | "onChange"> => ({
    value: draft[key],
    error: errors[key],
    onChange: (value) => onChange({ [key]: value }),
  });
  const rows = (location: Location): ReactNode => (
    <ValueRows
      location={location}
      rows={draft[location]}
      scrubbedKeys={edited?.scrubbedKeys[location] ?? []}
      errors={errors}
      onChange={(changed) => onChange({ [location]: changed })}
    />
  );
  return (
    <>
      <div className="grid grid-cols-2 gap-3">
        <TextField {...text("id")} code label="Id" placeholder="github" readOnly={Boolean(edited)} />
        <TextField
          {...text("name")}
          label="Name"
          note="Optional"
          placeholder="GitHub"
          first={edited && ![...draft.env, ...draft.headers].some(awaitsValue)}
        />
      </div>
      <Segments
        label="Transport"
        value={draft.transport}
        onChange={(transport) => onChange({ transport })}
        options={[
          ["stdio", "Local (stdio)"],
          ["http", "Remote (HTTP)"],
        ]}
      />
      {isLocal ? (
        <div className="grid grid-cols-[1fr_2fr] gap-3">
          <TextField {...text("command")} code label="Command" placeholder="npx" />
          <TextField
            {...text("args")}
            code
            rows={1}
            label="Arguments"
            note="Quote one with a space. ${KEY} is a variable."
            placeholder="-y some-mcp-server"
          />
        </div>
      ) : (
        <TextField {...text("url")} code label="URL" placeholder="https://mcp.example.com/mcp" />
      )}
      {!isLocal && rows("headers")}
      {(isLocal || draft.env.length > 0 || draft.url.includes("${")) && rows("env")}
      <Disclosure title="Advanced" open={Boolean(errors.cwd ?? errors.passEnv ?? errors.idleSeconds) || undefined}>
        <div className="grid grid-cols-3 gap-3">
          {isLocal && <TextField {...text("cwd")} code label="Working folder" placeholder="The agent's" />}
          {isLocal && <TextField {...text("passEnv")} code label="Inherited variables" placeholder="AWS_PROFILE" />}
          <TextField {...text("idleSeconds")} label="Stop when unused" note="Seconds" placeholder="1800" />
        </div>
        <Tick
          label="Share one connection"
          hint="All agents use one session, and for a local server one process."
          checked={draft.shared}
          onChange={(shared) => onChange({ shared })}
        />
        <Tick
          label="Hold back new and changed tools"
          hint="Agents do not see them until you accept the change."
          checked={draft.holdChanges}
          onChange={(holdChanges) => onChange({ holdChanges })}
        />
      </Disclosure>
    </>
  );
}
