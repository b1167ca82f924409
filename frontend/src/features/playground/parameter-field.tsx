import { showInvisible } from "@hushport/agent-runtime/contracts/invisible";
import type { ReactNode } from "react";
import { Field, Select, TextField } from "@/components/field";
import type { Parameter } from "./parameters";

interface ParameterFieldProps {
  parameter: Parameter;
  value: string;
  error?: string;
  onChange: (value: string) => void;
}

const shown = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

const examples: Record<string, string> = { array: '["one", "two"]', object: '{"key": "value"}' };

export function ParameterField({ parameter, value, error, onChange }: ParameterFieldProps): ReactNode {
  const { name, kind, type, required, description, fallback, choices } = parameter;
  const note = [kind === "json" ? `${type}, as JSON` : type, ...(required ? ["required"] : [])].join(" · ");
  const labels = { label: name, note, hint: showInvisible(description), error };
  if (kind === "choice") {
    const unset = fallback === undefined ? "Not set" : `Default (${shown(fallback)})`;
    const options = choices.map((choice) => [JSON.stringify(choice), shown(choice)] as const);
    return (
      <Field {...labels}>
        {(control) => <Select {...control} value={value} onChange={onChange} options={[["", unset], ...options]} />}
      </Field>
    );
  }
  return (
    <TextField
      {...labels}
      code={kind === "json"}
      rows={{ json: 2, string: 1, number: undefined, integer: undefined }[kind]}
      placeholder={fallback === undefined ? examples[type] : shown(fallback)}
      value={value}
      onChange={onChange}
    />
  );
}
