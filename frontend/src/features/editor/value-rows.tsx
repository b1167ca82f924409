import type { Location } from "@hushport/agent-runtime/connector-contract";
import { Plus } from "lucide-react";
import { type ClipboardEvent, type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "@/components/button";
import { FieldError } from "@/components/field";
import { count } from "@/lib/format";
import { type Errors, keyOf, newRow, type Row, withPairs } from "./draft";
import { parsePastedValues } from "./pasted-values";
import { rowColumns, ValueRow } from "./value-row";

const wording = {
  env: { legend: "Environment", noun: "Variable", example: "API_KEY", paste: "a .env block" },
  headers: { legend: "Headers", noun: "Header", example: "Authorization", paste: "header lines" },
};

interface ValueRowsProps {
  location: Location;
  rows: readonly Row[];
  scrubbedKeys: readonly string[];
  errors: Errors;
  onChange: (rows: readonly Row[]) => void;
}

export function ValueRows({ location, rows, scrubbedKeys, errors, onChange }: ValueRowsProps): ReactNode {
  const { legend, noun, example, paste } = wording[location];
  const group = useRef<HTMLFieldSetElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);
  const [unreadLines, setUnreadLines] = useState(0);

  const changeAndFocusLast = (next: readonly Row[]): void => {
    flushSync(() => onChange(next));
    [...(group.current?.querySelectorAll("input") ?? [])].at(-1)?.focus();
  };
  const fillFromPaste = (event: ClipboardEvent): void => {
    const { pairs, unread } = parsePastedValues(location, event.clipboardData.getData("text"));
    if (pairs.length === 0) return;
    event.preventDefault();
    setUnreadLines(unread);
    changeAndFocusLast(withPairs(rows, pairs));
  };
  const unreadError = unreadLines > 0 ? `Left out ${count(unreadLines, "pasted line")} with no key and value.` : "";

  return (
    <fieldset ref={group} aria-label={legend} className="min-w-0 space-y-2">
      <div className={`${rowColumns} -mb-0.5 pb-2`}>
        <div className="col-span-2 flex items-baseline gap-2">
          <span className="font-medium">{legend}</span>
          <span className="text-soft text-xs">Values go in and are never shown again.</span>
        </div>
        {rows.length > 0 && <span className="text-soft text-xs">In tool results</span>}
      </div>
      {rows.map((row, index) => (
        <ValueRow
          key={row.uid}
          row={row}
          title={`${noun} ${index + 1}`}
          keyExample={example}
          isScrubbed={scrubbedKeys.includes(row.key)}
          error={errors[`${location}.${keyOf(row)}`]}
          onChange={(change) => onChange(rows.with(index, { ...row, ...change }))}
          onRemove={() => {
            addButton.current?.focus();
            onChange(rows.toSpliced(index, 1));
          }}
          onPasteInKey={fillFromPaste}
        />
      ))}
      <FieldError error={errors[location] ?? unreadError} />
      <div className="flex items-center gap-3">
        <Button ref={addButton} small icon={Plus} onClick={() => changeAndFocusLast([...rows, newRow()])}>
          Add {noun.toLowerCase()}
        </Button>
        <span className="text-soft text-xs">Paste {paste} into a key to fill many rows.</span>
      </div>
    </fieldset>
  );
}
