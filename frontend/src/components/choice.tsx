import { Checkbox } from "@base-ui/react/checkbox";
import { Radio } from "@base-ui/react/radio";
import { RadioGroup } from "@base-ui/react/radio-group";
import { Switch } from "@base-ui/react/switch";
import { Check } from "lucide-react";
import { type ReactNode, startTransition, useId, useOptimistic } from "react";
import { toastFailure } from "./toast";

interface ToggleProps {
  label: string;
  checked: boolean;
  disabled?: boolean;
  save: (checked: boolean) => Promise<unknown>;
}

/** Moves at once, and moves back if the save fails. */
export function Toggle({ label, checked, disabled, save }: ToggleProps): ReactNode {
  const [shown, show] = useOptimistic(checked);
  return (
    <Switch.Root
      aria-label={label}
      checked={shown}
      disabled={disabled}
      onCheckedChange={(next) =>
        startTransition(async () => {
          show(next);
          await save(next).catch(toastFailure);
        })
      }
      className="relative flex h-4.5 w-8 shrink-0 rounded-full bg-track p-0.5 transition-colors before:absolute before:-inset-1 data-checked:bg-brand data-disabled:opacity-45"
    >
      <Switch.Thumb className="size-3.5 rounded-full bg-white shadow-control transition-transform data-checked:translate-x-3.5" />
    </Switch.Root>
  );
}

interface TickProps {
  label: ReactNode;
  hint?: ReactNode;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

export function Tick({ label, hint, checked, disabled, onChange }: TickProps): ReactNode {
  const id = useId();
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: Checkbox.Root renders the input
    <label className="relative flex min-w-0 flex-1 items-start gap-2.5">
      <Checkbox.Root
        checked={checked}
        disabled={disabled}
        onCheckedChange={onChange}
        aria-labelledby={id}
        aria-describedby={hint ? `${id}-hint` : undefined}
        className="mt-0.5 flex size-4 shrink-0 items-center justify-center rounded border border-track bg-raised text-white data-checked:border-brand data-checked:bg-brand data-disabled:opacity-45"
      >
        <Checkbox.Indicator>
          <Check className="size-3 stroke-3" />
        </Checkbox.Indicator>
      </Checkbox.Root>
      <span className="wrap-anywhere min-w-0">
        <span id={id} className="block font-medium">
          {label}
        </span>
        {hint && (
          <span id={`${id}-hint`} className="block text-soft text-xs leading-5">
            {hint}
          </span>
        )}
      </span>
    </label>
  );
}

interface SegmentsProps<T> {
  label: string;
  value: T;
  options: readonly (readonly [value: T, label: string])[];
  onChange: (value: T) => void;
}

export function Segments<T extends string>({ label, value, options, onChange }: SegmentsProps<T>): ReactNode {
  return (
    <RadioGroup<T>
      aria-label={label}
      value={value}
      onValueChange={onChange}
      className="relative flex w-fit shrink-0 rounded-lg bg-wash p-0.5"
    >
      {options.map(([option, text]) => (
        <Radio.Root
          key={option}
          value={option}
          className="flex h-7 cursor-default items-center whitespace-nowrap rounded-md border border-transparent px-2.5 font-medium text-soft hover:text-ink data-checked:border-edge data-checked:bg-raised data-checked:text-ink data-checked:shadow-control"
        >
          {text}
        </Radio.Root>
      ))}
    </RadioGroup>
  );
}
