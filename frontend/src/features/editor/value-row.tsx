import { MASK } from "@hushport/agent-runtime/connector-contract";
import { Lock, Trash2 } from "lucide-react";
import { type ClipboardEvent, type ReactNode, useId, useRef } from "react";
import { flushSync } from "react-dom";
import { IconButton } from "@/components/button";
import { FieldError, literal, Select } from "@/components/field";
import { awaitsValue, type Row } from "./draft";

export const rowColumns = "grid grid-cols-[minmax(0,5fr)_minmax(0,6fr)_8rem_1.75rem] items-center gap-2";

interface ValueRowProps {
  row: Row;
  /** Such as "Variable 2". */
  title: string;
  keyExample: string;
  isScrubbed: boolean;
  error?: string;
  onChange: (change: Partial<Row>) => void;
  onRemove: () => void;
  onPasteInKey: (event: ClipboardEvent) => void;
}

export function ValueRow({ row, title, isScrubbed, error, onChange, ...props }: ValueRowProps): ReactNode {
  const errorId = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  const isKept = row.stored && row.value === MASK;
  const byValue = isKept && row.scrub === undefined ? `Auto: ${isScrubbed ? "hidden" : "shown"}` : "Auto";
  const replaceOrKeep = (): void => {
    flushSync(() => onChange({ value: isKept ? "" : MASK }));
    field.current?.focus();
  };
  return (
    <div>
      <div className={rowColumns}>
        <input
          {...literal}
          aria-label={`${title} key`}
          placeholder={props.keyExample}
          className="control font-mono text-xs"
          value={row.key}
          readOnly={row.stored}
          onChange={(event) => onChange({ key: event.target.value })}
          onPaste={props.onPasteInKey}
        />
        <div className="relative">
          {isKept ? (
            <div className="control flex items-center gap-2 bg-sunken text-soft shadow-none">
              <Lock className="size-3" />
              {MASK}
            </div>
          ) : (
            // An input would drop the line breaks of a PEM key.
            <textarea
              {...literal}
              ref={field}
              rows={1}
              wrap="off"
              aria-label={`${title} value`}
              aria-invalid={Boolean(error)}
              aria-describedby={error && errorId}
              data-first={awaitsValue(row) || undefined}
              placeholder={row.needed ? "Missing: enter it here" : row.stored ? "New value" : "Value"}
              className={`control concealed block resize-none overflow-hidden ${row.stored ? "pr-14" : ""}`}
              value={row.value}
              onChange={(event) => onChange({ value: event.target.value.replace(/^([^\n]*)\n+$/, "$1") })}
              onKeyDown={(event) => {
                if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
                event.preventDefault();
                event.currentTarget.form?.requestSubmit();
              }}
            />
          )}
          {row.stored && (
            <button
              type="button"
              aria-label={`${isKept ? "Replace" : "Keep"} ${row.key}`}
              className="absolute top-1 right-1 h-6 rounded px-1.5 font-medium text-accent text-xs hover:bg-wash"
              onClick={replaceOrKeep}
            >
              {isKept ? "Replace" : "Keep"}
            </button>
          )}
        </div>
        <Select
          aria-label={`${title} in results`}
          value={String(row.scrub ?? "")}
          onChange={(choice) => onChange({ scrub: choice ? choice === "true" : undefined })}
          options={[
            ["", byValue],
            ["true", "Always hide"],
            ["false", "Never hide"],
          ]}
        />
        <IconButton icon={Trash2} label={`Remove ${row.stored ? row.key : title}`} onClick={props.onRemove} />
      </div>
      <FieldError id={errorId} error={error} />
    </div>
  );
}
