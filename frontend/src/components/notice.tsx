import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

export const tones = {
  neutral: { icon: Info, text: "text-soft", tint: "bg-wash", border: "border-line" },
  accent: { icon: Info, text: "text-accent", tint: "bg-accent/10", border: "border-accent/20" },
  good: { icon: CircleCheck, text: "text-good", tint: "bg-good/10", border: "border-good/20" },
  warn: { icon: TriangleAlert, text: "text-warn", tint: "bg-warn-lamp/12", border: "border-warn-lamp/25" },
  bad: { icon: CircleAlert, text: "text-bad", tint: "bg-bad/8", border: "border-bad/20" },
};
export type Tone = keyof typeof tones;

/** The runtime's messages put commands between backticks. */
export function Message({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]+)`/).map((part, index) =>
    index % 2 ? (
      <code key={index} className="rounded bg-wash px-1 font-mono text-xs">
        {part}
      </code>
    ) : (
      part
    ),
  );
}

export function Notice(props: { tone?: Tone; children: ReactNode; action?: ReactNode }): ReactNode {
  const { icon: Icon, text, tint, border } = tones[props.tone ?? "neutral"];
  return (
    <div
      role={props.tone === "bad" ? "alert" : undefined}
      className={`flex items-center gap-2.5 rounded-lg border px-3 py-2 ${tint} ${border}`}
    >
      <div className="flex min-w-0 flex-1 gap-2.5">
        <Icon className={`mt-0.5 ${text}`} />
        <div className="wrap-anywhere min-w-0">{props.children}</div>
      </div>
      {props.action}
    </div>
  );
}

export function ErrorNotice({ error, action }: { error?: { message: string } | null; action?: ReactNode }): ReactNode {
  return (
    error && (
      <Notice tone="bad" action={action}>
        <Message text={error.message} />
      </Notice>
    )
  );
}

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <span
      className={`inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded px-1.5 font-medium text-[11px] tabular-nums ${tones[tone].text} ${tones[tone].tint}`}
    >
      {children}
    </span>
  );
}

const lamps: Partial<Record<Tone, string>> = { good: "text-good-lamp", warn: "text-warn-lamp" };

export function Dot({ tone, hollow, children }: { tone: Tone; hollow?: boolean; children: ReactNode }): ReactNode {
  const fill = hollow ? "border-[1.5px] border-current" : "bg-current";
  return (
    <span className={`inline-flex items-center gap-2 whitespace-nowrap ${tone === "neutral" ? "text-soft" : ""}`}>
      <span className={`size-2 shrink-0 rounded-full ${fill} ${lamps[tone] ?? tones[tone].text}`} />
      {children}
    </span>
  );
}
