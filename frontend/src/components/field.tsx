import { ChevronDown, Search } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useId, useRef } from "react";
import { Message } from "./notice";

export const literal = { spellCheck: false, autoCapitalize: "off", autoCorrect: "off", autoComplete: "off" } as const;

interface Labelled {
  label: string;
  hint?: string;
  note?: string;
  error?: string;
}

type ControlProps = Pick<ComponentProps<"input">, "id" | "aria-invalid" | "aria-describedby">;

export function FieldError({ id, error }: { id?: string; error?: string }): ReactNode {
  return (
    error && (
      <p id={id} role="alert" className="mt-1.5 text-bad text-xs">
        <Message text={error} />
      </p>
    )
  );
}

export function Field(props: Labelled & { children: (control: ControlProps) => ReactNode }): ReactNode {
  const { label, hint, note, error } = props;
  const id = useId();
  const noteId = `${id}-note`;
  return (
    <div className="min-w-0">
      <div className="mb-1.5 flex items-baseline gap-2">
        <label htmlFor={id} className="wrap-anywhere font-medium">
          {label}
        </label>
        {note && <span className="text-soft text-xs">{note}</span>}
      </div>
      {props.children({ id, "aria-invalid": Boolean(error), "aria-describedby": error || hint ? noteId : undefined })}
      <FieldError id={noteId} error={error} />
      {hint && !error && (
        <p id={noteId} className="wrap-anywhere mt-1.5 text-soft text-xs">
          <Message text={hint} />
        </p>
      )}
    </div>
  );
}

export interface TextProps extends Labelled {
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
  readOnly?: boolean;
  code?: boolean;
  secret?: boolean;
  /** Makes it a text area that is at least this tall. */
  rows?: number;
  /** Takes the focus when its dialog opens. */
  first?: boolean;
}

export function TextField(props: TextProps): ReactNode {
  const { value, placeholder, readOnly, rows } = props;
  const shared = {
    ...literal,
    value,
    placeholder,
    readOnly,
    "data-first": props.first || undefined,
    className: `control block ${props.code ? "font-mono text-xs leading-5" : ""} ${props.secret ? "concealed" : ""} ${rows ? "field-sizing-content max-h-48 resize-none" : ""}`,
    onChange: (event: { target: { value: string } }) => props.onChange(event.target.value),
  };
  return (
    <Field {...props}>
      {(control) =>
        rows ? (
          <textarea {...shared} {...control} rows={rows} style={{ minHeight: rows * 20 + 12 }} />
        ) : (
          <input {...shared} {...control} />
        )
      }
    </Field>
  );
}

type SelectProps = Omit<ComponentProps<"select">, "onChange"> & {
  options: readonly (readonly [value: string, label: string])[];
  onChange: (value: string) => void;
};

export function Select({ options, onChange, className = "", ...props }: SelectProps): ReactNode {
  return (
    <div className={`relative ${className}`}>
      <select
        {...props}
        className="control block appearance-none truncate pr-7"
        onChange={(event) => onChange(event.target.value)}
      >
        {options.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute top-2.25 right-2 size-3.5 text-soft" />
    </div>
  );
}

export function SearchBox(props: { label: string; value: string; onChange: (value: string) => void }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent): void => {
      if (event.key !== "/" || document.activeElement?.closest("input, textarea, select, [role=dialog]")) return;
      event.preventDefault();
      input.current?.focus();
    };
    addEventListener("keydown", focusOnSlash);
    return () => removeEventListener("keydown", focusOnSlash);
  }, []);
  return (
    <div className="relative min-w-0 max-w-80 flex-1">
      <Search className="pointer-events-none absolute top-2.25 left-2.5 size-3.5 text-soft" />
      <input
        {...literal}
        ref={input}
        type="search"
        aria-label={props.label}
        aria-keyshortcuts="/"
        placeholder={props.label}
        className="control peer block pl-8"
        value={props.value}
        onChange={(event) => props.onChange(event.target.value)}
      />
      <kbd className="pointer-events-none absolute top-1.75 right-2 hidden rounded border px-1.5 font-sans text-[11px] text-soft leading-4 peer-[:placeholder-shown:not(:focus)]:block">
        /
      </kbd>
    </div>
  );
}
