import { Check } from "lucide-react";
import type { ReactNode } from "react";

const steps = ["Bring in your servers", "Connect your agents", "Done"];

interface StepProps {
  index: number;
  title: string;
  text: string;
  actions: ReactNode;
  children: ReactNode;
}

export function Step({ index, title, text, actions, children }: StepProps): ReactNode {
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard */}
      <div tabIndex={0} className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2">
        <div className="mx-auto max-w-3xl space-y-3 px-5 py-8">
          <ol aria-label="Steps" className="flex items-center gap-3">
            {steps.map((step, at) => (
              <li
                key={step}
                aria-current={at === index ? "step" : undefined}
                className="flex items-center gap-2 font-medium text-soft not-last:after:ml-1 not-last:after:h-px not-last:after:w-8 not-last:after:bg-edge aria-[current]:text-ink"
              >
                <span
                  className={`flex size-5 items-center justify-center rounded-full text-[11px] ${at <= index ? "bg-brand text-white" : "border border-edge"}`}
                >
                  {at < index ? <Check className="size-3 stroke-3" /> : at + 1}
                </span>
                {step}
              </li>
            ))}
          </ol>
          <div className="pt-5 pb-2">
            <h2 className="font-semibold text-xl tracking-tight">{title}</h2>
            <p className="mt-1 text-soft">{text}</p>
          </div>
          {children}
        </div>
      </div>
      <div className="border-t bg-sunken">
        <div className="mx-auto flex max-w-3xl justify-end gap-2 px-5 py-3">{actions}</div>
      </div>
    </>
  );
}
